import { ZaxyError } from '@zaxy/eventloom';

const refusals = new WeakSet<object>();

/** Why a replica's data is not taken. `reason` continues "Its data". */
export function refusal(
  reason: string,
  remediation = 'Ask its author to run `zaxy sync`, which replaces a ref that someone changed.',
): ZaxyError {
  const error = new ZaxyError('log_damaged', `Its data ${reason}.`, { remediation });
  refusals.add(error);
  return error;
}

/** Tells a fault of the data, which stays, from one of this machine or the network. */
export const isRefusal = (error: unknown): error is ZaxyError => refusals.has(error as object);

export function parseJson(text: string, where: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw refusal(`is damaged: ${where} is not JSON`);
  }
}
