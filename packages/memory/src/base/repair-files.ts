/** Where a repair writes the new log, and keeps it once it is whole. A crash may leave either. */
export function repairFilesOf(logPath: string): { draft: string; whole: string } {
  return { draft: `${logPath}.repair.tmp`, whole: `${logPath}.repaired` };
}
