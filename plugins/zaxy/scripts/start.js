// `start.js CLIENT JOB`: what the plugin's hooks and its MCP entry run. The repository holds no built
// code, so this is plain JavaScript that only finds Zaxy. CommonJS, which Node starts faster.
const { writeSync } = require('node:fs');
const { join } = require('node:path');
const { findZaxy } = require('./find.js');

/** @param {boolean} mayInstall */
function loadZaxy(mayInstall) {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 20))
    throw new Error(`Node.js ${process.versions.node} is too old. Install 20.20 or newer.`);
  const zaxy = findZaxy(mayInstall);
  if (!zaxy) throw new Error('It is not installed. Run: npm i -g @zaxy/cli@latest');
  return zaxy;
}

/** @param {unknown} error */
const complaint = (error) =>
  `The Zaxy plugin records nothing. ${error instanceof Error ? error.message : String(error)}`;

/**
 * @param {string} client
 * @param {boolean} isFirst Only a conversation's first hook may wait for npm, or complain.
 */
function hook(client, isFirst) {
  try {
    loadZaxy(isFirst).entry.run(['hook', '--client', client, '--plugin']);
  } catch (error) {
    if (!isFirst) return;
    // A headless client shows no `systemMessage`, so the agent is told too.
    const systemMessage = complaint(error);
    const hookSpecificOutput = { hookEventName: 'SessionStart', additionalContext: systemMessage };
    writeSync(1, JSON.stringify({ systemMessage, hookSpecificOutput }));
  }
}

/** @param {string} client */
function serve(client) {
  const { serveNothing } = require('./idle-server.js');
  try {
    const { folder, entry } = loadZaxy(true);
    if (!entry.pluginServes(client)) return serveNothing();
    const script = join(folder, 'bin', 'zaxy.js');
    process.argv = [process.execPath, script, 'serve'];
    // A child process or worker must not inherit the `-e` of Codex's entry.
    process.execArgv = [];
    require(script);
  } catch (error) {
    serveNothing(complaint(error));
  }
}

/**
 * Codex tells an MCP entry neither the plugin's folder nor its data folder, and starting in the first
 * would lose the project's. So its entry works both out, and calls this.
 * @param {string} client
 * @param {string} job
 */
function start(client, job) {
  const isOff = /^(?:1|true|yes|on)$/i.test(process.env.ZAXY_DISABLED?.trim() ?? '');
  if (isOff) return job === 'serve' ? require('./idle-server.js').serveNothing() : undefined;
  if (job === 'serve') return serve(client);
  return job === 'allow' ? require('./allow.js').allow() : hook(client, job === 'begin');
}

module.exports = { start };
if (require.main === module) start(process.argv[2] ?? '', process.argv[3] ?? '');
