/** Only from the environment: it is meant for one run, and a settings file must not silence hooks. */
export function areHooksOff(): boolean {
  return /^(?:1|true|yes|on)$/i.test(process.env.ZAXY_DISABLED?.trim() ?? '');
}
