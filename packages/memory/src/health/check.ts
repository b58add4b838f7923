import type { Finding } from '@zaxy/workspace';
import type { SessionContext } from '../context/context.js';

export interface Check {
  name: string;
  run(context: SessionContext): Promise<Finding>;
}
