// Packs every package, lints the tarballs, and installs and uses them as users will.
// Usage: node check.js [INSTALL...]. The default is all of those in installs.js.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { npm, pack } from '../packed.js';
import { clearSettings, sharedPath } from '../testing/index.js';
import { INSTALLS } from './installs.js';
import { lintTarball } from './lint.js';
import { PUBLISHED } from './workspaces.js';

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(INSTALLS);
if (!chosen.every((name) => Object.hasOwn(INSTALLS, name))) {
  console.error(`Usage: npm run release-check -- [${Object.keys(INSTALLS).join('|')}]...`);
  process.exit(2);
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'zaxy-release-')));

async function step(name, run) {
  const [folder, start] = [join(scratch, name), performance.now()];
  try {
    const figure = await run(folder);
    const seconds = `${Math.round((performance.now() - start) / 1000)} s`;
    console.log(`ok      ${name} (${[figure, seconds].filter(Boolean).join(', ')})`);
  } catch (error) {
    console.log(`FAILED  ${name}\n${error.stack}`);
    process.exitCode = 1;
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

try {
  clearSettings();
  // The manual sets this for an install from git.
  process.env.ONNXRUNTIME_NODE_INSTALL = 'skip';
  const npmVersion = npm(['--version'], scratch).trim();
  console.log(`Node ${process.version}, npm ${npmVersion}, ${process.platform} ${process.arch}`);
  const transcripts = sharedPath('samples/transcripts/claude');
  const tarballs = pack([...PUBLISHED.keys()], join(scratch, 'tarballs'));
  await step('lint', async (folder) => {
    const problems = [];
    for (const [name, tarball] of tarballs)
      problems.push(...(await lintTarball(tarball, join(folder, name))));
    if (problems.length > 0) throw new Error(problems.join('\n'));
    return `${tarballs.size} packages`;
  });
  for (const name of chosen) {
    await step(name, (folder) => INSTALLS[name]({ folder, tarballs, transcripts }));
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
