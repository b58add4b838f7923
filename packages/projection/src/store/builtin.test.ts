import { describeProjectionStore } from '../conformance/index.js';
import { BuiltinStore } from './builtin.js';

describeProjectionStore('built-in', ({ ledgerFor }) => new BuiltinStore(ledgerFor));
