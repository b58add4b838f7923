import { pluginDialect } from '../common/plugin-dialect.js';
import { openclawCall, openclawResult } from './tools.js';
import { OPENCLAW } from './transcript.js';

export const openclawHooks = pluginDialect({
  source: OPENCLAW,
  callOf: openclawCall,
  resultOf: openclawResult,
});
