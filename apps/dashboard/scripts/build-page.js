// Bundles the page, with its libraries, into assets/dashboard.
import { join } from 'node:path';
import { build } from 'esbuild';
import { bundledNotices } from '../../../tools/release/notices.js';

await build({
  absWorkingDir: join(import.meta.dirname, '..'),
  entryPoints: ['page/index.html', 'page/icon.svg', 'page/main.tsx', 'page/style.css'],
  loader: { '.html': 'copy', '.svg': 'copy' },
  outdir: 'assets/dashboard',
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  plugins: [bundledNotices('assets/licenses/dashboard.txt')],
  logLevel: 'warning',
});
