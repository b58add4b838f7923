import { createPublicKey, generateKeyPairSync, sign, verify, type JsonWebKey } from 'node:crypto';
import { isObject, sha256 } from '@zaxy/eventloom';

/** An Ed25519 key pair. `x` is its public half. */
export type Key = JsonWebKey & { x: string };

export const REPLICA_ID = /^[\da-f]{24}$/;

export function newKey(): Key {
  return generateKeyPairSync('ed25519').privateKey.export({ format: 'jwk' }) as Key;
}

/** A replica's id is the fingerprint of its public key. */
export function fingerprint(publicKey: string): string {
  return sha256(Buffer.from(publicKey, 'base64url')).slice(0, 24);
}

export function signatureOf(text: string, key: Key): string {
  return sign(null, Buffer.from(text), { key, format: 'jwk' }).toString('base64url');
}

/** A former key's word that a replica goes on from it, and so may erase what it published. */
export interface Succession {
  public_key: string;
  signature: string;
}

const handOver = (id: string): string => `zaxy successor ${id}`;

export function successionOf(former: Key, id: string): Succession {
  return { public_key: former.x, signature: signatureOf(handOver(id), former) };
}

export function isSuccession(value: unknown, id: string): value is Succession {
  const { public_key: key, signature } = isObject(value) ? value : {};
  return (
    typeof key === 'string' &&
    typeof signature === 'string' &&
    isSignedBy(handOver(id), signature, key)
  );
}

export function isSignedBy(text: string, signature: string, publicKey: string): boolean {
  if (!/^[\w-]{43}$/.test(publicKey)) return false;
  const key = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x: publicKey }, format: 'jwk' });
  return verify(null, Buffer.from(text), key, Buffer.from(signature, 'base64url'));
}
