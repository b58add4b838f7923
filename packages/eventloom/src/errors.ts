/** Stable codes: programs may switch on them, so none is ever renamed or removed. */
export const ERROR_CODES = [
  'invalid_request',
  'invalid_settings',
  'limit_exceeded',
  'not_found',
  'unknown_tool',
  'unauthorized',
  'forbidden',
  'rate_limited',
  'lock_timeout',
  'log_damaged',
  'log_diverged',
  'log_unavailable',
  'write_failed',
  'index_damaged',
  'package_missing',
  'package_broken',
  'backend_unavailable',
  'model_unavailable',
  'remote_unavailable',
  'unreadable_file',
  'internal_error',
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

export interface ErrorDetails {
  /** The next step, for a person or a model. */
  remediation: string;
  cause?: unknown;
}

export interface ErrorBody {
  code: ErrorCode;
  message: string;
  remediation: string;
}

const BRAND = Symbol.for('zaxy.error');

export class ZaxyError extends Error {
  override readonly name = 'ZaxyError';
  readonly [BRAND] = true;
  readonly code: ErrorCode;
  readonly remediation: string;

  constructor(code: ErrorCode, message: string, { remediation, cause }: ErrorDetails) {
    super(message, { cause });
    this.code = code;
    this.remediation = remediation;
  }

  /** The bundled CLI and an installed backend each hold a copy of this class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === 'object' && value !== null && BRAND in value;
  }

  toJSON(): ErrorBody {
    return { code: this.code, message: this.message, remediation: this.remediation };
  }
}

export function invalidRequest(message: string, remediation: string): ZaxyError {
  return new ZaxyError('invalid_request', message, { remediation });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or driver error, such as `ENOENT`. */
export function systemCodeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

export function toZaxyError(error: unknown): ZaxyError {
  if (error instanceof ZaxyError) return error;
  return new ZaxyError('internal_error', messageOf(error), {
    remediation: 'Run `zaxy doctor`. If it finds nothing, please report this as a bug.',
    cause: error,
  });
}
