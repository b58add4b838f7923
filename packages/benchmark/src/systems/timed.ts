export async function timed<T>(
  run: () => T | Promise<T>,
): Promise<{ result: T; ms: number; cpuMs: number }> {
  const [started, cpuBefore] = [performance.now(), process.cpuUsage()];
  const result = await run();
  const { user, system } = process.cpuUsage(cpuBefore);
  return { result, ms: performance.now() - started, cpuMs: (user + system) / 1000 };
}
