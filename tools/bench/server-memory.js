import { join } from 'node:path';
import { stdioSdk } from '../testing/cli.js';

export const SERVER_MEMORY = '@modelcontextprotocol/server-memory';

/** The reference memory server, through the same client as Zaxy. */
export async function connectServerMemory(peers, file, revision) {
  const { client, Transport } = await stdioSdk(revision);
  const args = [join(peers, 'node_modules', SERVER_MEMORY, 'dist/index.js')];
  const env = { ...process.env, MEMORY_FILE_PATH: file };
  await client.connect(new Transport({ command: process.execPath, args, env, stderr: 'ignore' }));
  const call = async (name, toolArguments) => {
    const { isError, content } = await client.callTool({ name, arguments: toolArguments });
    if (isError) throw new Error(content[0].text);
    return JSON.parse(content[0].text);
  };
  const toEntity = ({ type, payload }) => {
    const [name, observation] = Object.values(payload);
    return { name, entityType: type, observations: [observation] };
  };
  return {
    client,
    add: (drafts) => call('create_entities', { entities: drafts.map(toEntity) }),
    search: (query) => call('search_nodes', { query }),
    close: () => client.close(),
  };
}
