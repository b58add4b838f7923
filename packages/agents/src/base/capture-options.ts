import { pathWithin, type CaptureOptions } from '@zaxy/capture';
import { ancestors, realPath, type Settings } from '@zaxy/workspace';

/** `workspaceRoot` is the workspace's folder in the working tree where the work was done. */
export function captureOptions(settings: Settings, workspaceRoot = settings.root): CaptureOptions {
  const patterns = settings.get('ZAXY_IGNORED_PATHS')?.split(/[,\r\n]/) ?? [];
  return { workspaceRoot, ignoredPaths: patterns.map((each) => each.trim()).filter(Boolean) };
}

/** The names that links give to the workspace and to its folders, on the way to `folders`. */
export function otherNamesOf(folders: string[], workspaceRoot: string): [string, string][] {
  const root = realPath(workspaceRoot);
  const linked = folders.filter((folder) => realPath(folder) !== folder);
  return [...linked.flatMap((folder) => [...ancestors(folder)]), root].flatMap((name) => {
    const way = pathWithin(root, realPath(name));
    return way === undefined ? [] : [[name, way]];
  });
}
