// For Zaxy's own packages. Any release may change or remove these.
export { LogWriter } from '../log-writer.js';
