import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { invalidRequest, isSessionId, sha256, ZaxyError } from '@zaxy/eventloom';
import type { EventLog, LogEvent } from '@zaxy/eventloom';
import { textField, textList } from '@zaxy/projection';
import { isTracked } from '@zaxy/workspace';

export interface TokenRequest {
  /** Session ids. One that ends in `*` stands for all that start with the rest. */
  namespaces: readonly string[];
  readOnly?: boolean;
  /** Says whose token it is. */
  name?: string;
}

export interface TokenInfo {
  id: string;
  name: string | null;
  namespaces: string[];
  read_only: boolean;
  created_at: string;
  revoked_at: string | null;
}

const [CREATED, REVOKED] = ['access.granted', 'access.revoked'];
const TOKEN_SHAPE = /^zaxy_[A-Za-z\d]{32,128}$/;
const ID_LENGTH = 12;
const MAX_NAMESPACES = 1000;

function checkNamespaces(namespaces: readonly string[]): void {
  const wrong = namespaces.find((each) => !isSessionId(each.replace(/\*$/, 'x')));
  if (wrong === undefined && namespaces.length > 0 && namespaces.length <= MAX_NAMESPACES) return;
  throw invalidRequest(
    wrong === undefined
      ? `A token needs 1 to ${MAX_NAMESPACES} namespaces.`
      : `${JSON.stringify(wrong.slice(0, 140))} is not a namespace.`,
    'Give a session id such as "shop", a prefix such as "team-*", or "*" for all.',
  );
}

/** A cloned repository must not bring its own way in. */
function assertOwn({ location }: EventLog): void {
  if (!existsSync(location) || !isTracked(location)) return;
  throw new ZaxyError(
    'invalid_settings',
    `The tokens in ${location} are not trusted: the file is tracked, so it may have come from git.`,
    {
      remediation: 'Delete that file, or stop tracking it with `git rm --cached`.',
    },
  );
}

function toInfo({ payload, timestamp }: LogEvent): TokenInfo {
  return {
    id: textField(payload, 'id') ?? '',
    name: textField(payload, 'name') ?? null,
    namespaces: textList(payload.namespaces),
    read_only: payload.read_only !== false,
    created_at: timestamp,
    revoked_at: null,
  };
}

/** The remote server's bearer tokens. They are random, so a plain hash is enough to store. */
export class Tokens {
  private known: { head: string | undefined; byDigest: Map<string, TokenInfo> } | undefined;

  constructor(private readonly open: () => Promise<EventLog>) {}

  /** The only time that the token itself is seen. */
  async create(request: TokenRequest): Promise<TokenInfo & { token: string }> {
    checkNamespaces(request.namespaces);
    const token = `zaxy_${randomBytes(24).toString('hex')}`;
    const digest = sha256(token);
    const event = await this.record(CREATED, {
      id: digest.slice(0, ID_LENGTH),
      sha256: digest,
      name: request.name,
      namespaces: [...new Set(request.namespaces)],
      read_only: request.readOnly ?? false,
    });
    return { ...toInfo(event), token };
  }

  /** Oldest first, revoked ones too. */
  async list(): Promise<TokenInfo[]> {
    return [...(await this.current()).values()];
  }

  async revoke(id: string): Promise<TokenInfo> {
    const info = (await this.list()).find((each) => each.id === id);
    if (!info) {
      throw new ZaxyError('not_found', 'No token has that id.', {
        remediation: 'Copy the id from `zaxy token list`.',
      });
    }
    return {
      ...info,
      revoked_at: info.revoked_at ?? (await this.record(REVOKED, { id })).timestamp,
    };
  }

  /** What the token grants, unless it is unknown or revoked. It sees every earlier revocation. */
  async verify(token: string): Promise<TokenInfo | undefined> {
    if (!TOKEN_SHAPE.test(token)) return undefined;
    const info = (await this.current()).get(sha256(token));
    return info?.revoked_at === null ? info : undefined;
  }

  private async record(type: string, payload: Record<string, unknown>): Promise<LogEvent> {
    const [event] = await (await this.open()).append([{ type, actor: 'zaxy', payload }]);
    return event as LogEvent;
  }

  private async current(): Promise<Map<string, TokenInfo>> {
    const log = await this.open();
    const head = (await log.head())?.hash;
    if (this.known && this.known.head === head) return this.known.byDigest;
    assertOwn(log);
    const byDigest = new Map<string, TokenInfo>();
    const revocations = new Map<unknown, string>();
    for await (const event of log.read()) {
      const digest = textField(event.payload, 'sha256');
      if (event.type === CREATED && digest) byDigest.set(digest, toInfo(event));
      if (event.type === REVOKED) revocations.set(event.payload.id, event.timestamp);
    }
    for (const info of byDigest.values()) info.revoked_at = revocations.get(info.id) ?? null;
    this.known = { head, byDigest };
    return byDigest;
  }
}
