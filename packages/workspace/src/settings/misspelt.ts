import { distance } from 'fastest-levenshtein';
import { SETTINGS } from './table.js';

const PREFIX = 'ZAXY_';
const MAX_SLIPS = 2;

/** With the `_FILE` form of each secret. */
function knownNames(): string[] {
  return Object.entries(SETTINGS).flatMap(([name, setting]) =>
    'secret' in setting ? [name, `${name}_FILE`] : name,
  );
}

const lettersOf = (name: string): string => name.split('').sort().join('');

function meantBy(name: string, known: readonly string[]): string | undefined {
  const typed = name.toUpperCase();
  const slipsTo = (meant: string): number =>
    lettersOf(typed) === lettersOf(meant)
      ? 1
      : Math.min(distance(typed, meant), distance(typed, PREFIX + meant));
  const [nearest] = known.toSorted((a, b) => slipsTo(a) - slipsTo(b));
  // Two slips in a name as short as ZAXY_ENV make another word, such as ZAXY_DEV.
  const allowed = Math.min(MAX_SLIPS, Math.floor((typed.length - PREFIX.length) / 3));
  return nearest && slipsTo(nearest) <= allowed ? nearest : undefined;
}

/**
 * A warning for each `ZAXY_*` name that is close to a setting's. Others pass, since scripts and
 * container platforms set names such as `ZAXY_PORT` for their own ends.
 */
export function misspeltSettings(names: readonly string[]): string[] {
  const unknown = names.filter((name) => /^zaxy_/i.test(name) && !Object.hasOwn(SETTINGS, name));
  const known = unknown.length > 0 ? knownNames() : [];
  return [...new Set(unknown)].flatMap((name) => {
    const meant = known.includes(name) ? undefined : meantBy(name, known);
    return meant ? `${name} is not a setting, and is ignored. Did you mean ${meant}?` : [];
  });
}
