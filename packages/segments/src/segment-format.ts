// An immutable sorted table:  block* footer filter trailer
//   block    (u16 key length, u32 value length, key, value)* crc32
//   footer   JSON: the file's name, and each block's first key and offset
//   trailer  u32 footer length, u32 filter length, crc32 of both
//
// Hand-written because the index must notice any damage and leave no erased bytes. LMDB, the
// library that fits best, has no checksums, dies of SIGBUS on a cut file, keeps deleted values,
// and takes 50 ms of a 300 ms cold start to load.
import { ZaxyError } from '@zaxy/eventloom';

export type Entry = [key: string, chunks: readonly Uint8Array[]];

export interface Footer {
  name: string;
  firstKeys: string[];
  /** One more than there are blocks: the last is where the blocks end. */
  offsets: number[];
}

export const BLOCK_BYTES = 4096;
export const ENTRY_HEADER_BYTES = 6;
export const CRC_BYTES = 4;
export const TRAILER_BYTES = 12;

export function indexDamaged(detail: string, cause?: unknown): ZaxyError {
  return new ZaxyError('index_damaged', `The local index is damaged: ${detail}.`, {
    remediation: 'Run `zaxy reproject --reset-projection`. The log is not affected.',
    cause,
  });
}
