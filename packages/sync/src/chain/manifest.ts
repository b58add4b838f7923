import { isObject, maskSecrets } from '@zaxy/eventloom';
import {
  fingerprint,
  isSignedBy,
  isSuccession,
  signatureOf,
  type Key,
  type Succession,
} from './key.js';
import { parseJson, refusal } from './refusal.js';

export interface Author {
  name: string;
  email: string;
}

/** What a replica signs. It covers every record, by the hashes of the chunks. */
export interface Manifest {
  zaxy_replica: typeof FORMAT;
  /** Which memory it is a replica of, so that it cannot be passed off as another's. */
  channel: string;
  public_key: string;
  succeeds?: Succession[];
  author: Author;
  /** Whether it holds conversations too. */
  all: boolean;
  /** Grows with each commit, so that an older one cannot be put back. */
  version: number;
  /** Grows whenever content is withdrawn. */
  withdrawals: number;
  count: number;
  /** The chain's hash after its last record. */
  head: string;
  chunks: string[];
}

export const FORMAT = 1;
export const MANIFEST_FILE = 'replica.jsonl';
export const MAX_FORMER_KEYS = 100;
const MAX_NAME_LENGTH = 80;

export const chunkFile = (index: number): string =>
  `records/${String(index + 1).padStart(6, '0')}.jsonl`;

/** One short line, with nothing that a terminal would act on. */
export function plainName(text: string): string {
  const line = text.slice(0, 4 * MAX_NAME_LENGTH).replace(/[\p{C}\s]+/gu, ' ');
  return maskSecrets(line).trim().slice(0, MAX_NAME_LENGTH).toWellFormed();
}

export function signed(manifest: Manifest, key: Key): string {
  const text = JSON.stringify(manifest);
  return `${text}\n${JSON.stringify({ signature: signatureOf(text, key) })}\n`;
}

function isManifest(value: Record<string, unknown>): value is Record<string, unknown> & Manifest {
  const { author, version, withdrawals, count, chunks } = value;
  if (!isObject(author) || !Array.isArray(chunks) || typeof value.all !== 'boolean') return false;
  const texts: unknown[] = [author.name, author.email, value.head, ...(chunks as unknown[])];
  return (
    texts.every((text) => typeof text === 'string') &&
    [version, withdrawals, count].every((each) => Number.isSafeInteger(each) && Number(each) >= 0)
  );
}

/** Throws unless the replica with this id signed it, for this channel. */
export function readManifest(bytes: Buffer, replica: string, channel: string): Manifest {
  const [text = '', trailer = ''] = bytes.toString().split('\n');
  const [manifest, seal] = [text, trailer].map((line) => parseJson(line, MANIFEST_FILE));
  if (!isObject(manifest) || !isObject(seal))
    throw refusal(`is damaged: ${MANIFEST_FILE} is empty`);
  if (typeof manifest.zaxy_replica === 'number' && manifest.zaxy_replica > FORMAT)
    throw refusal('is in a newer format than this Zaxy reads', 'Update Zaxy.');
  const [key, signature] = [manifest.public_key, seal.signature];
  const isOwn = typeof key === 'string' && fingerprint(key) === replica;
  if (!isOwn || typeof signature !== 'string' || !isSignedBy(text, signature, key))
    throw refusal('is not signed with its key');
  const fields: Record<string, unknown> = manifest;
  if (!isManifest(fields)) throw refusal(`is damaged: ${MANIFEST_FILE} lacks a field`);
  if (fields.channel !== channel) throw refusal('was signed for another memory');
  const succeeds: unknown = fields.succeeds ?? [];
  const isFew = Array.isArray(succeeds) && succeeds.length <= MAX_FORMER_KEYS;
  if (!isFew || !succeeds.every((each) => isSuccession(each, replica)))
    throw refusal('claims to succeed a replica that did not sign that');
  const { name, email } = fields.author;
  return { ...fields, author: { name: plainName(name) || replica, email: plainName(email) } };
}
