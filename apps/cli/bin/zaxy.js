#!/usr/bin/env node
// CommonJS, since a hook runs after every tool call and Node's ES module loader is slow to start.
const args = process.argv.slice(2);
const isHook = args[0] === 'hook' || args[0] === 'hook-event';
if (isHook && args[1] !== '--help' && args[1] !== '-h')
  module.require('../dist/hook.cjs').run(args);
else module.require('../dist/main.cjs');
