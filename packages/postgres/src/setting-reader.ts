/** Reads a Zaxy setting, such as `ZAXY_PG_SSL`. */
export type SettingReader = (name: string) => string | undefined;

/** Reads one of libpq's variables. The driver finds those in the environment, whatever `setting` reads. */
export function libpqVariable(name: string, setting: SettingReader): string | undefined {
  return setting(name) ?? (process.env[name]?.trim() || undefined);
}
