// For Zaxy's own apps. Any release may change or remove these.
// Unlike the main entry, this loads neither SDK until a client's message needs it.
export { serveStdio } from '../stdio.js';
