// Runs a command with test servers: node run.js postgres,neo4j COMMAND [ARGUMENTS]
// A server that the environment already names is used as it is, so calls can nest.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { namedServer, ownServer, SERVERS } from './shared.js';

const [list = '', command, ...args] = process.argv.slice(2);
const names = list.split(',');
if (!command || !names.every((name) => Object.hasOwn(SERVERS, name))) {
  console.error(`Usage: run.js ${Object.keys(SERVERS).join(',')} COMMAND [ARGUMENTS]`);
  process.exit(2);
}

const env = { ...process.env };
const started = [];
try {
  for (const name of names.filter((name) => !namedServer(name))) {
    const server = await ownServer(name);
    if (!server) continue;
    started.push(server);
    for (const [field, variable] of Object.entries(SERVERS[name].variables)) {
      env[variable] = server[field];
    }
  }
  // On Windows, a package's command is a batch file, which only a shell can run.
  const child =
    process.platform === 'win32'
      ? spawn([command, ...args].join(' '), { env, stdio: 'inherit', shell: true })
      : spawn(command, args, { env, stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill(signal));
  const [code] = await once(child, 'exit');
  process.exitCode = code ?? 1;
} finally {
  await Promise.all(started.map((server) => server.close()));
}
