// By language. The wide lists also hold words that can be a subject, such as "value" or "year".
exports.wide = require('stopwords-iso');
exports.narrow = {
  da: () => require('@orama/stopwords/danish').stopwords,
  nl: () => require('@orama/stopwords/dutch').stopwords,
  fi: () => require('@orama/stopwords/finnish').stopwords,
  fr: () => require('@orama/stopwords/french').stopwords,
  de: () => require('@orama/stopwords/german').stopwords,
  el: () => require('@orama/stopwords/greek').stopwords,
  hu: () => require('@orama/stopwords/hungarian').stopwords,
  it: () => require('@orama/stopwords/italian').stopwords,
  no: () => require('@orama/stopwords/norwegian').stopwords,
  pt: () => require('@orama/stopwords/portuguese').stopwords,
  ro: () => require('@orama/stopwords/romanian').stopwords,
  ru: () => require('@orama/stopwords/russian').stopwords,
  es: () => require('@orama/stopwords/spanish').stopwords,
  sv: () => require('@orama/stopwords/swedish').stopwords,
  tr: () => require('@orama/stopwords/turkish').stopwords,
  uk: () => require('@orama/stopwords/ukrainian').stopwords,
};
