// An MCP server with no tools. One that exited would be shown as failed in every conversation.
const { createInterface } = require('node:readline');

/**
 * @param {string} line
 * @param {string | undefined} instructions
 */
function answerTo(line, instructions) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return undefined;
  if (method === 'ping') return { id, result: {} };
  if (method === 'tools/list') return { id, result: { tools: [] } };
  if (method !== 'initialize') return { id, error: { code: -32601, message: 'Method not found' } };
  const { name, version } = require('../.claude-plugin/plugin.json');
  const about = { capabilities: { tools: {} }, serverInfo: { name, version }, instructions };
  return { id, result: { protocolVersion: params.protocolVersion, ...about } };
}

/** @param {string} [instructions] What the agent is told. */
function serveNothing(instructions) {
  createInterface(process.stdin).on('line', (line) => {
    const answer = line.trim() && answerTo(line, instructions);
    if (answer) console.log(JSON.stringify({ jsonrpc: '2.0', ...answer }));
  });
}

module.exports = { serveNothing };
