import { afterAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from './browser.js';
import { serve } from './serve.js';

let launched;
afterAll(async () => (await launched)?.close());

/** The test fails if the page throws, or breaks its content security policy. */
export async function visit(workspace, route = '', { env, ...options } = {}) {
  const dashboard = await serve(workspace, { env });
  const browser = await (launched ??= launchChromium());
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, ...options });
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on(
    'console',
    (line) => /Security Policy|Trusted/.test(line.text()) && faults.push(line.text()),
  );
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(`${dashboard.url}#${route}`);
  const texts = (selector) =>
    expect.poll(() => page.locator(selector).allTextContents(), { timeout: 30_000 });
  const shows = (selector, text) => texts(selector).toContainEqual(expect.stringContaining(text));
  return { page, dashboard, texts, shows };
}
