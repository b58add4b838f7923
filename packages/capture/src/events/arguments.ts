import { isObject, type Json, type JsonObject } from '@zaxy/eventloom';
import { cleanText } from '../text/clean.js';
import { headOf } from '../text/cut.js';
import { WITHHELD } from './output.js';

const ARGUMENT_LENGTH = 1500;
const CALL_BOUNDS = { values: 48, depth: 4 };
/** Reaches the description of each option of each question. */
export const MENU_BOUNDS = { values: 400, depth: 6 };

/** A tool's arguments, cleaned, masked and cut to size. */
export function boundedArguments(
  input: JsonObject,
  withheld: boolean,
  bounds = CALL_BOUNDS,
): JsonObject {
  let room = bounds.values;
  const fields = (object: JsonObject, depth: number): JsonObject =>
    Object.fromEntries(
      Object.entries(object).flatMap(([key, item]) =>
        room-- > 0 ? [[headOf(key, 100), bounded(item, depth + 1)]] : [],
      ),
    );
  const bounded = (value: Json, depth: number): Json => {
    if (withheld) return WITHHELD;
    if (typeof value === 'string') return headOf(cleanText(value), ARGUMENT_LENGTH);
    if (typeof value === 'number') return Number.isFinite(value) ? value : null;
    if (typeof value !== 'object' || value === null) return value;
    if (depth >= bounds.depth) return '…';
    if (isObject(value)) return fields(value, depth);
    return value.flatMap((item) => (room-- > 0 ? [bounded(item, depth + 1)] : []));
  };
  return fields(input, 0);
}
