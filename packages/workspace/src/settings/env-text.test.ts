import { parse } from 'dotenv';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { withoutSettings, withSettings } from './env-text.js';

const LINES = [
  'A=1',
  '# NAME=old',
  'export NAME = old',
  'NAME="x y"',
  'B="one\nNAME=inside\ntwo"',
  '',
  'NAMES=2',
];

it('sets a value and leaves the other settings, whatever the file holds', () => {
  const value = fc.constantFrom('plain', 'C:\\new folder', "it's #1", '$& $1');
  const file = fc.tuple(fc.array(fc.constantFrom(...LINES)), fc.constantFrom('\n', '\r\n'));
  fc.assert(
    fc.property(file, value, ([lines, newline], NAME) => {
      const text = lines.join(newline);
      const edited = withSettings(text, { NAME });
      expect(parse(edited)).toEqual({ ...parse(text), NAME });
      expect(withSettings(edited, { NAME })).toBe(edited);
      expect({ ...parse(withoutSettings(edited, ['NAME'])), NAME }).toEqual(parse(edited));
    }),
    { seed: 1 },
  );
});
