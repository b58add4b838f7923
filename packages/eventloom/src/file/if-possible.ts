import { systemCodeOf } from '../errors.js';

/** For a step that the system may refuse with no harm done. Any other error is a fault. */
export function ifPossible<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (systemCodeOf(error)) return undefined;
    throw error;
  }
}
