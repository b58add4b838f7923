import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

function findChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.ZAXY_TEST_CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (found) return found;
  const advice = 'Chromium is not on PATH. Install it, or set ZAXY_TEST_CHROMIUM to its path.';
  if (process.env.CI === 'true') throw new Error(advice);
  console.warn(`SKIPPED: the dashboard's browser tests. ${advice}`);
  return undefined;
}

export const chromiumPath = findChromium();

/** It looks up no name, so it can reach nothing but the test's own server. */
export function launchChromium() {
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--no-proxy-server',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ];
  return chromium.launch({ executablePath: chromiumPath, args });
}
