import { PYTHON_SESSION } from '@zaxy/workspace';
import type { SessionContext } from '../context/context.js';

/** Set where a project's own session stands beside the Python tool's, whose memory it cannot see. */
export function unusedPythonSession({
  id,
  services: { settings, remote },
}: SessionContext): { message: string; fix: string } | undefined {
  if (remote || !id.endsWith('-default') || !settings.hasLogFile(PYTHON_SESSION)) return undefined;
  return {
    message: `This project uses the session ${id}, so its session "${PYTHON_SESSION}" (the Python zaxy-memory's) is not searched.`,
    fix: `Search that with \`--session-id ${PYTHON_SESSION}\`. EVENTLOOM_THREAD in .env.local says which of the two to use.`,
  };
}
