import type { Check } from './check.js';
import { usage } from './usage.js';

export const captureCheck: Check = {
  name: 'capture',
  async run(context) {
    const { warnings, watcher, ...found } = await usage(context);
    const failure = found.last_hook_failure;
    if (failure && warnings.some(({ code }) => code === 'hook_failed')) {
      return {
        status: 'warning',
        message: `The ${failure.event} hook failed at ${failure.at}: ${failure.message}`,
        fix: `${failure.remediation} \`zaxy init\` clears this message.`,
      };
    }
    if (watcher.error) {
      const { message, remediation: fix } = watcher.error;
      return { status: 'warning', message: `The watcher is failing: ${message}`, fix };
    }
    const warning = warnings.findLast(({ code }) => /capture|watcher/.test(code));
    if (warning) return { status: 'warning', message: warning.message, fix: warning.fix };
    const watching = watcher.running ? ', and the watcher is running' : '';
    return { status: 'ok', message: `Last capture at ${found.last_capture ?? ''}${watching}.` };
  },
};
