// Runs before every test file: no test may see the developer's home, agents or Zaxy settings.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { clearSettings } from './index.js';

// Downloads (servers, models) outlive a run, so their folder is fixed before HOME moves.
process.env.ZAXY_TEST_CACHE ??= join(homedir(), '.cache', 'zaxy-test');
clearSettings();
// Prompts show the user's days.
process.env.TZ = 'UTC';

// Only the native call expands Windows' short names, such as RUNNER~1, as git does.
const home = realpathSync.native(mkdtempSync(join(tmpdir(), 'zaxy-test-')));
process.env.HOME = home;
process.env.USERPROFILE = home;
process.env.APPDATA = join(home, 'AppData');

afterAll(() => rmSync(home, { recursive: true, force: true, maxRetries: 3 }));
