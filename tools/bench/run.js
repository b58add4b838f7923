// npm run bench [-- --scales 0.1,1,10 --backends builtin,embedded]
// Measures the packed product through the real CLI and MCP client, beside its peers.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { install, pack } from '../packed.js';
import { repositoryRoot } from '../testing/index.js';
import { loadCorpus } from './corpus.js';
import { measureFacts, measureScale } from './measure.js';
import { toSvg } from './plot.js';
import { toMarkdown } from './report.js';
import { SERVER_MEMORY } from './server-memory.js';

const PEERS = [`${SERVER_MEMORY}@2026.8.31`, 'libsql@0.5.29'];
const KUZU = ['projection-kuzu', 'projection', 'segments', 'text', 'eventloom'];

const { values } = parseArgs({
  options: {
    scales: { type: 'string', default: '0.1,1,10' },
    backends: { type: 'string', default: 'builtin,embedded' },
  },
});
const backends = values.backends.split(',');
const scratch = mkdtempSync(join(tmpdir(), 'zaxy-bench-'));

try {
  console.error('Packing and installing');
  const names = ['cli', ...(backends.includes('embedded') ? KUZU : [])].map(
    (name) => `@zaxy/${name}`,
  );
  const bin = install(join(scratch, 'product'), [
    ...pack(names, join(scratch, 'tarballs')).values(),
  ]);
  const peers = join(scratch, 'peers');
  install(peers, PEERS);

  // No setting of this shell may reach what is measured, and extra certificates double Node's start.
  const setup = { scratch, bin, peers, corpus: loadCorpus() };
  process.env = { PATH: process.env.PATH, HOME: scratch };
  const results = {
    machine: `${availableParallelism()} cores of ${cpus()[0].model}, ${process.platform}, Node ${process.versions.node}`,
    corpus: setup.corpus.name,
    facts: {},
    scales: [],
  };
  for (const backend of backends) results.facts[backend] = await measureFacts(setup, backend);
  for (const scale of values.scales.split(','))
    results.scales.push(await measureScale(setup, Number(scale), backends));

  const reports = join(repositoryRoot, 'reports');
  mkdirSync(reports, { recursive: true });
  writeFileSync(join(reports, 'speed.json'), JSON.stringify(results, null, 2));
  writeFileSync(join(reports, 'speed.md'), toMarkdown(results));
  writeFileSync(join(reports, 'speed.svg'), toSvg(results));
  console.log(toMarkdown(results));
  console.error('Wrote reports/speed.json, speed.md and speed.svg');
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
