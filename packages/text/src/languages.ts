import { withUmlauts } from './letters.js';
import { stemmerOf } from './libraries.js';

export interface Language {
  /** ISO 639-1, which names its stemmer and its stop words. */
  code: string;
  /** Letters that English lacks and that tell of this language. */
  letters?: RegExp;
  /** Common words of three plain letters or more, by which a memory is seen to hold it with no library loaded. */
  signs?: string;
  /** Its "please", which the lists of stop words lack. */
  please?: string;
  /** Whether it writes compounds as one word. */
  compounds?: true;
  /** What its stemmer needs done first. */
  prepare?: (word: string) => string;
  /** The endings of its nouns and adjectives, where the library has no stemmer. */
  endings?: RegExp;
}

const CYRILLIC = /[а-я]/;

// prettier-ignore
export const LANGUAGES: readonly Language[] = [
  { code: 'de', letters: /[äöüß]/, signs: 'und der das ist nicht wir haben ein', please: 'bitte', compounds: true, prepare: withUmlauts },
  { code: 'fr', letters: /[àâçéèêëîïôùûœ]/, signs: 'les des est une nous pour dans pas', please: 'plaît' },
  { code: 'es', letters: /[áéíñóú]/, signs: 'del los las que una por para', please: 'favor' },
  { code: 'it', letters: /[àèéìòù]/, signs: 'che del della gli una sono questo abbiamo', please: 'favore' },
  { code: 'pt', letters: /[áâãçéêíóôõú]/, signs: 'que uma dos das para foi pelo', please: 'favor', prepare: (word) => word.replace(/[õã]es$/, 'ão') },
  { code: 'nl', signs: 'het een van niet voor zijn hebben', please: 'alsjeblieft', compounds: true },
  { code: 'sv', letters: /[åäö]/, signs: 'och att det inte som ett', please: 'snälla', compounds: true },
  { code: 'da', letters: /[åæø]/, signs: 'det ikke til har jeg skal', please: 'venligst', compounds: true },
  { code: 'no', letters: /[åæø]/, signs: 'det ikke til har jeg skal', please: 'vennligst', compounds: true },
  { code: 'fi', letters: /[äö]/, signs: 'oli mutta kun ovat ole jos', please: 'kiitos', compounds: true },
  { code: 'hu', letters: /[áéíóöőúüű]/, signs: 'egy hogy nem meg volt', please: 'kérlek', compounds: true },
  { code: 'ro', letters: /[ăâîșțşţ]/, signs: 'este pentru sunt din fost', please: 'rog' },
  { code: 'tr', letters: /[çğıöşü]/, signs: 'bir ile ama daha olarak gibi', please: 'lütfen' },
  { code: 'pl', letters: /[ąćęłńóśźż]/, signs: 'nie jest dla jak oraz przez', please: 'proszę', endings: /(?<=...)(?:i?ami|i?ach|ów|i?om|owi|i?e[mj]|i?ego|i?emu|[iy](?:ch|mi?)|[aąeęiouy]+)$/ },
  { code: 'cs', letters: /[áčďéěíňřšťůýž]/, signs: 'jsme jsou jak nebo byl jako', please: 'prosím', endings: /(?<=...)(?:[aeěíý]mi|[áeíý]ch|ov[éi]|[éí]ho|[éí]mu|[áeěíůý]m|[aáeéěiíouůyý]+)$/ },
  { code: 'ru', letters: CYRILLIC, please: 'пожалуйста', prepare: (word) => word.replaceAll('ё', 'е') },
  { code: 'uk', letters: CYRILLIC, please: 'ласка' },
  { code: 'el', letters: /[α-ω]/, please: 'παρακαλώ' },
  // Only their function words are known.
  ...['ar', 'fa', 'he', 'hi', 'id', 'ko', 'ur', 'vi'].map((code) => ({ code })),
];

/** For a word in lower case. */
export function stemIn({ code, prepare, endings }: Language, word: string): string {
  if (endings) return word.replace(endings, '');
  return stemmerOf(code)?.(prepare?.(word) ?? word) ?? word;
}
