import { invalidRequest, messageOf } from '@zaxy/eventloom';
import type { Packet } from '@zaxy/memory';
import type { Command } from 'commander';
import { memoryCommand, withSession, type CommonFlags } from '../command.js';
import { portNumber, stopSignal } from '../listening.js';
import { say, warn } from '../output.js';

interface PacketFlags extends CommonFlags {
  upstreamBaseUrl: string;
  upstreamApiKey?: string;
  host: string;
  port: number;
}

async function runProxy(flags: PacketFlags): Promise<void> {
  const { upstreamBaseUrl: url, host, port } = flags;
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw invalidRequest(
      '--upstream-base-url is not an HTTP URL.',
      'For example: https://api.openai.com/v1',
    );
  }
  const { isLoopback } = await import('@zaxy/http-guard');
  if (!isLoopback(host)) {
    throw invalidRequest(
      '--host must be a loopback address, because the proxy has no authentication.',
      'Leave --host out.',
    );
  }
  const { startProxy } = await import('../packets/proxy.js');
  await withSession(flags, async (session, { settings }) => {
    const record = (packet: Packet): Promise<void> =>
      session.recordPacket(packet).then(
        () => undefined,
        (error: unknown) => warn(`A call was passed on but not recorded: ${messageOf(error)}`),
      );
    const apiKey = flags.upstreamApiKey ?? settings.get('PACKET_UPSTREAM_API_KEY');
    const [upstream, setting] = [new URL(url), settings.get];
    const proxy = await startProxy({ upstream, apiKey, setting, host, port, record });
    const stopped = stopSignal();
    say(`Listening on ${proxy.origin}/v1 and recording to ${session.id}.`);
    await stopped;
    await proxy.close();
  });
}

export function addPacketAnalyzer(program: Command): void {
  memoryCommand(
    program,
    'packet-analyzer',
    'run a proxy that records calls to an OpenAI-compatible API',
  )
    .requiredOption(
      '--upstream-base-url <url>',
      'the API to forward calls to, such as https://api.openai.com/v1',
    )
    .option(
      '--upstream-api-key <key>',
      "the API key to send instead of the client's; setting PACKET_UPSTREAM_API_KEY is safer",
    )
    .option('--host <address>', 'a loopback address to listen on', '127.0.0.1')
    .option('--port <number>', 'the port to listen on', portNumber, 8787)
    .action(runProxy);
}
