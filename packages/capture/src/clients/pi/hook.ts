import { pluginDialect } from '../common/plugin-dialect.js';
import { PI } from './transcript.js';
import { piPrompt, piResult } from './words.js';

export const piHooks = pluginDialect({ source: PI, promptIn: piPrompt, resultOf: piResult });
