import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { eraOf, type Era } from './era.js';
import type { Service } from './service.js';

/** The part of a transport that both SDKs define alike. */
type Channel = Pick<Transport, 'start' | 'close' | 'onclose'> & {
  send: (message: object) => Promise<void>;
  onmessage?: (message: JSONRPCMessage) => void;
};

interface Closable {
  close(): Promise<void>;
}

interface Link {
  channel: Channel;
  server: Closable;
}

/** Loading an SDK is much of a server's start, so each waits for the first message that needs it. */
const CONNECT: Record<Era, (service: Service, channel: Channel) => Promise<Closable>> = {
  async legacy(service, channel) {
    const { legacyServer } = await import('./server.js');
    const server = legacyServer(service);
    await server.connect(channel);
    return server;
  },
  async modern(service, channel) {
    const { connectModern } = await import('./modern-server.js');
    return connectModern(service, channel);
  },
};

/** Takes the messages of one client to the SDK for its revision. */
export class Connection {
  private readonly links: Partial<Record<Era, Promise<Link>>> = {};
  /** A client may probe with `server/discover` and then shake hands, which settles the matter. */
  private era: Era | undefined;

  constructor(
    private readonly service: Service,
    private readonly send: Channel['send'],
  ) {}

  async receive(message: JSONRPCMessage): Promise<void> {
    if (this.era !== 'legacy') this.era = eraOf(message) ?? this.era;
    const era = this.era ?? 'legacy';
    const { channel } = await (this.links[era] ??= this.open(era));
    channel.onmessage?.(message);
  }

  async close(): Promise<void> {
    for (const { server } of await Promise.all(Object.values(this.links))) await server.close();
  }

  private async open(era: Era): Promise<Link> {
    const channel: Channel = {
      start: () => Promise.resolve(),
      send: this.send,
      close: () => Promise.resolve(channel.onclose?.()),
    };
    return { channel, server: await CONNECT[era](this.service, channel) };
  }
}
