import { sha256 } from '@zaxy/eventloom';

/** A short name for a text. A rare clash only makes a hook look in vain. */
export const codeOf = (text: string): string => sha256(text).slice(0, 8);
