import type * as Main from '../main.js';
import { loadBundle } from '../bundles/load.js';

const [, , command] = process.argv;
const bundle = command === 'memory' || command === 'sync' ? 'memory-commands' : 'program';
void (loadBundle(bundle, command === 'serve' ? command : undefined) as typeof Main).main();
