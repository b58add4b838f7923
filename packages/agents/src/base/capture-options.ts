import type { CaptureOptions } from '@zaxy/capture';
import type { Settings } from '@zaxy/workspace';

/** `workspaceRoot` is the workspace's folder in the working tree where the work was done. */
export function captureOptions(settings: Settings, workspaceRoot = settings.root): CaptureOptions {
  const patterns = settings.get('ZAXY_IGNORED_PATHS')?.split(/[,\r\n]/) ?? [];
  return { workspaceRoot, ignoredPaths: patterns.map((each) => each.trim()).filter(Boolean) };
}
