/** The date at that time in the user's time zone, as 2026-06-15. */
export function localDay(time: number): string {
  const shifted = time - 60_000 * new Date(time).getTimezoneOffset();
  return new Date(shifted).toISOString().slice(0, 10);
}
