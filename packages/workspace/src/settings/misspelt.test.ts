import { expect, it } from 'vitest';
import { misspeltSettings } from './misspelt.js';
import { SETTINGS } from './table.js';

it.each([
  ['ZAXY_IGNORE_PATHS', 'ZAXY_IGNORED_PATHS'],
  ['ZAXY_EVN', 'ZAXY_ENV'],
  ['zaxy_domain', 'ZAXY_DOMAIN'],
  ['ZAXY_PROJECTION_BACKEND', 'PROJECTION_BACKEND'],
  ['ZAXY_DASHBORD_TOKEN_FILE', 'ZAXY_DASHBOARD_TOKEN_FILE'],
])('takes %s for %s', (typed, meant) => {
  expect(misspeltSettings([typed, typed])).toEqual([
    `${typed} is not a setting, and is ignored. Did you mean ${meant}?`,
  ]);
});

it("says nothing of settings, or of other programs' names", () => {
  const others = ['ZAXY_DEV', 'ZAXY_PORT', 'ZAXY_SERVICE_HOST', 'ZAXY_SHARED_DIR', 'PATH', 'ZAXY_'];
  const names = [...Object.keys(SETTINGS), 'ZAXY_DASHBOARD_TOKEN_FILE', ...others];
  expect(misspeltSettings(names)).toEqual([]);
});
