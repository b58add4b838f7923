import { ZaxyError } from '@zaxy/eventloom';

const otherKinds = new WeakSet<object>();

export function unreadable(name: string, reason: string, remediation: string): ZaxyError {
  return new ZaxyError('unreadable_file', `${name} ${reason}.`, { remediation });
}

/** For a sound file that is not meant for import. Among others in a folder, it is no fault. */
export function otherKind(name: string, reason: string, remediation: string): ZaxyError {
  const error = unreadable(name, reason, remediation);
  otherKinds.add(error);
  return error;
}

export const isOtherKind = (error: unknown): boolean =>
  error instanceof Error && otherKinds.has(error);
