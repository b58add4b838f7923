/** The result of one check of `zaxy doctor`. */
export interface Finding {
  status: 'ok' | 'warning' | 'error';
  message: string;
  /** What to do about a warning or an error. */
  fix?: string;
}
