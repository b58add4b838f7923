import pg from 'pg';
import type { ChannelBinding } from './tls-choice.js';

const UNBOUND = 'channel binding is required, but the server did not offer it';

/** The driver uses channel binding where it is offered, and cannot be told to insist. */
class InsistingClient extends pg.Client {
  isBound = false;

  constructor(config?: pg.ClientConfig) {
    super(config);
    const { connection } = this;
    // These listeners run before the driver's, so the password is never sent.
    const refuse = (): void => void connection.stream.destroy(new Error(UNBOUND));
    connection.on('authenticationCleartextPassword', refuse);
    connection.on('authenticationMD5Password', refuse);
    connection.on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) => {
      if (!mechanisms.includes('SCRAM-SHA-256-PLUS')) refuse();
      // The driver fails the connection if the proof in this message is wrong.
      else connection.once('authenticationSASLFinal', () => (this.isBound = true));
    });
  }
}

/** A server may also let the client in without asking for anything. */
function assertBound(client: pg.ClientBase): void {
  if (!(client instanceof InsistingClient && client.isBound)) throw new Error(UNBOUND);
}

export function channelBindingOptions(choice: ChannelBinding): pg.PoolConfig {
  if (choice !== 'require') return { enableChannelBinding: choice === 'prefer' };
  return { enableChannelBinding: true, Client: InsistingClient, onConnect: assertBound };
}
