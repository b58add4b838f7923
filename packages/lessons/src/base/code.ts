import { crc32 } from 'node:zlib';

/** A short name for a text. A rare clash only makes a hook look in vain. */
export const codeOf = (text: string): string => crc32(text).toString(36);
