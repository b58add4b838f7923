// A library's licence must travel with every copy of its code or data.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { manifestOf } from './workspaces.js';

const LIBRARY_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

function noticeOf(folder) {
  const { name, version, license, author } = manifestOf(folder);
  const own = readdirSync(folder)
    .filter((file) => /^(?:licen[cs]e|copying|copyright|notice)/i.test(file))
    .map((file) => join(folder, file));
  // A library that only names its licence gets the standard text, or else fails the build.
  const files = own.length > 0 ? own : [join(import.meta.dirname, 'licenses', `${license}.txt`)];
  const credit = author ? `, by ${author.name ?? author}` : '';
  const texts = files.map((file) => readFileSync(file, 'utf8').trim());
  return [`=== ${name} ${version} (${license})${credit}`, ...texts].join('\n\n');
}

/** Writes the licences of the libraries that are installed in `folders`. */
export function writeNotices(path, folders) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${[...new Set([...folders].map(noticeOf))].sort().join('\n\n')}\n`);
}

/** An esbuild plugin that writes the licences of all that its builds have bundled. */
export function bundledNotices(path) {
  const folders = new Set();
  return {
    name: 'notices',
    setup({ initialOptions, onEnd }) {
      initialOptions.metafile = true;
      onEnd(({ metafile }) => {
        for (const input of Object.keys(metafile?.inputs ?? {})) {
          const [folder] = LIBRARY_FOLDER.exec(input) ?? [];
          if (folder) folders.add(resolve(initialOptions.absWorkingDir, folder));
        }
        writeNotices(resolve(initialOptions.absWorkingDir, path), folders);
      });
    },
  };
}
