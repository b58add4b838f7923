// Snowball's stemmers, by language.
module.exports = {
  da: () => require('@orama/stemmers/danish').stemmer,
  nl: () => require('@orama/stemmers/dutch').stemmer,
  fi: () => require('@orama/stemmers/finnish').stemmer,
  fr: () => require('@orama/stemmers/french').stemmer,
  de: () => require('@orama/stemmers/german').stemmer,
  el: () => require('@orama/stemmers/greek').stemmer,
  hu: () => require('@orama/stemmers/hungarian').stemmer,
  it: () => require('@orama/stemmers/italian').stemmer,
  no: () => require('@orama/stemmers/norwegian').stemmer,
  pt: () => require('@orama/stemmers/portuguese').stemmer,
  ro: () => require('@orama/stemmers/romanian').stemmer,
  ru: () => require('@orama/stemmers/russian').stemmer,
  es: () => require('@orama/stemmers/spanish').stemmer,
  sv: () => require('@orama/stemmers/swedish').stemmer,
  tr: () => require('@orama/stemmers/turkish').stemmer,
  uk: () => require('@orama/stemmers/ukrainian').stemmer,
};
