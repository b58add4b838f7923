/** A setting that is unsafe with `ZAXY_ENV=production`. It must not quote a password. */
export interface Risk {
  /** An error is refused in production. A warning is only shown by `zaxy doctor --production`. */
  status: 'error' | 'warning';
  message: string;
  fix: string;
}

/** What the package of a log or a store gets, to find its risks. */
export interface RiskContext {
  setting: (name: string) => string | undefined;
  /** Whether images, tutorials or sample files ship with it. */
  isDefaultPassword: (password: string) => boolean;
  /** Whether traffic to the host, or to the socket at that path, stays on this machine. */
  isLocalHost: (host: string) => boolean;
}

const LOCAL_HOST = /^(?:localhost|127(?:\.\d+){3}|\[?::1\]?|\/.*|%2F.*)$/i;

/** Whether traffic to the host, or the socket at that path, stays on this machine. */
export function isLocalHost(host: string): boolean {
  return LOCAL_HOST.test(host);
}
