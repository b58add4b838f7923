/** Reads a setting that is on or off, in the spellings that people use. */
export function isOn(value: string | undefined): boolean {
  return /^(?:true|1|yes|on)$/i.test(value ?? '');
}
