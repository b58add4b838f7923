export interface Rate {
  requests: number;
  windowSeconds: number;
}

const MAX_CALLERS = 100_000;

/** Counts each caller's requests in a window that opens with the first of them. */
export class RateLimiter {
  /** In order of opening, and so of closing. */
  private readonly windows = new Map<string, { closesAt: number; used: number }>();

  constructor(private readonly rate: Rate) {}

  /** How many seconds the caller must wait; 0 when the requests may go ahead. */
  take(caller: string, requests: number, now = performance.now()): number {
    for (const [oldest, { closesAt }] of this.windows) {
      if (closesAt > now && this.windows.size < MAX_CALLERS) break;
      this.windows.delete(oldest);
    }
    const window = this.windows.get(caller) ?? {
      closesAt: now + this.rate.windowSeconds * 1000,
      used: 0,
    };
    this.windows.set(caller, window);
    if (window.used + requests > this.rate.requests)
      return Math.ceil((window.closesAt - now) / 1000);
    window.used += requests;
    return 0;
  }
}
