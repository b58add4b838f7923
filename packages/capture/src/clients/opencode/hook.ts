import { pluginDialect } from '../common/plugin-dialect.js';
import { OPENCODE } from './transcript.js';
import { opencodePrompt, opencodeResult } from './words.js';

export const opencodeHooks = pluginDialect({
  source: OPENCODE,
  promptIn: opencodePrompt,
  resultOf: opencodeResult,
});
