import type { Finding } from '@zaxy/workspace';
import type { SessionContext } from '../context/context.js';

export interface Check {
  name: string;
  /** With it, an app's check takes the place of the usual one of its name, and is handed that one. */
  standsIn?: boolean;
  run(context: SessionContext, usual?: Check): Promise<Finding>;
}
