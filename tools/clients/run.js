// `npm run test:clients -- [CLIENT...] [--scenario NAME] [--latest] [--keep]`
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { install, pack } from '../packed.js';
import { installClient, installNewerNode, VERSIONS } from './install.js';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { scenario: { type: 'string' }, latest: { type: 'boolean' }, keep: { type: 'boolean' } },
});
const clients = positionals.length > 0 ? positionals : Object.keys(VERSIONS);
const unknown = clients.find((client) => !(client in VERSIONS));
if (unknown) throw new Error(`${unknown} is none of: ${Object.keys(VERSIONS).join(', ')}.`);

// With its own process ids, nothing that a client leaves running outlives the trial.
const UNSHARE = ['--net', '--pid', '--fork', '--kill-child', '--mount-proc'];
if (process.getuid?.() !== 0) UNSHARE.unshift('--map-root-user');
const attempt = spawnSync('unshare', [...UNSHARE, 'true'], { encoding: 'utf8' });
if (attempt.status !== 0)
  throw new Error(
    `These tests need Linux, and the right to make namespaces: ${attempt.error?.message ?? attempt.stderr}`,
  );

async function scenariosOf(client) {
  const names = readdirSync(join(import.meta.dirname, 'scenarios')).map((file) =>
    basename(file, '.js'),
  );
  const wanted = [];
  for (const name of names.filter((each) => each === (flags.scenario ?? each))) {
    const { clients: only = [client], guest } = await import(`./scenarios/${name}.js`);
    if (only.includes(client)) wanted.push({ scenario: name, guest });
  }
  return wanted;
}

// Codex warns about a home under the usual temporary folder.
const scratch = mkdtempSync('/var/tmp/zaxy-clients-');
const tarball = pack(['@zaxy/cli'], scratch).get('@zaxy/cli');
install(join(scratch, 'zaxy'), [tarball]);
const zaxy = join(scratch, 'zaxy', 'node_modules', '.bin');

const failed = [];
let count = 0;
for (const client of clients) {
  const { version, commands } = installClient(client, flags.latest);
  for (const { scenario, guest } of await scenariosOf(client)) {
    const guests = guest ? [installClient(guest, flags.latest).commands] : [];
    const trial = {
      client,
      scenario,
      folder: join(scratch, `${client}-${scenario}`),
      commands: [commands, ...guests, zaxy, dirname(process.execPath)],
      newerNode: installNewerNode(),
    };
    const began = Date.now();
    const node = [process.execPath, join(import.meta.dirname, 'trial.js'), JSON.stringify(trial)];
    const { status } = spawnSync('unshare', [...UNSHARE, 'env', '-i', ...node], {
      stdio: 'inherit',
    });
    const seconds = Math.round((Date.now() - began) / 1000);
    console.log(
      `${status === 0 ? 'pass' : 'FAIL'}  ${client} ${version}: ${scenario} (${seconds} s)`,
    );
    if (status !== 0) failed.push(trial.folder);
    count += 1;
  }
}

console.log(`${count - failed.length} of ${count} passed.`);
if (failed.length > 0 || flags.keep) console.log(`Homes, projects and output are in ${scratch}.`);
else rmSync(scratch, { recursive: true, force: true });
process.exitCode = failed.length > 0 || count === 0 ? 1 : 0;
