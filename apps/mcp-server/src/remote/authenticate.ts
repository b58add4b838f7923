import type { IncomingHttpHeaders } from 'node:http';
import { assertSessionId } from '@zaxy/eventloom';
import { bearerToken, isSameSecret } from '@zaxy/http-guard';
import type { Tokens } from '@zaxy/memory';
import { assertInReach, type Access } from '../access.js';
import type { RemoteConfig } from './config.js';

export const ADMIN_HEADER = 'x-zaxy-admin-token';

export interface Caller {
  /** A created token's id, or `shared`. */
  tokenId: string;
  /** The session that its header pins it to. */
  pinned: string | undefined;
  access: Access;
  /** Whose allowance its requests come out of. */
  account: string;
}

/** Undefined when the request has no valid token. */
export async function authenticate(
  headers: IncomingHttpHeaders,
  { sharedToken, sessionHeader }: RemoteConfig,
  tokens: Tokens,
): Promise<Caller | undefined> {
  const bearer = bearerToken(headers);
  if (bearer === undefined) return undefined;
  const isShared = sharedToken !== undefined && isSameSecret(bearer, sharedToken);
  const token = isShared ? undefined : await tokens.verify(bearer);
  if (!isShared && !token) return undefined;

  const granted: Access = { namespaces: token?.namespaces, readOnly: token?.read_only };
  const pinned = headers[sessionHeader]?.toString();
  if (pinned !== undefined) {
    assertSessionId(pinned);
    assertInReach(granted, pinned);
  }
  return {
    tokenId: token?.id ?? 'shared',
    pinned,
    access: {
      ...granted,
      isRemote: true,
      ...(pinned === undefined ? {} : { namespaces: [pinned] }),
      adminToken: headers[ADMIN_HEADER]?.toString(),
    },
    // Many agents hold the shared token, and only their sessions tell them apart.
    account: token?.id ?? `shared ${pinned ?? ''}`,
  };
}
