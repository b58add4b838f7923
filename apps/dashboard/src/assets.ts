import { readFile } from 'node:fs/promises';

export interface Content {
  type: string;
  body: Buffer | string;
}

/** The bundled CLI keeps its copy at the same place, relative to its own code. */
const FOLDER = new URL('../assets/dashboard/', import.meta.url);

const FILES = [
  ['/', 'index.html', 'text/html'],
  ['/main.js', 'main.js', 'text/javascript'],
  ['/style.css', 'style.css', 'text/css'],
  ['/icon.svg', 'icon.svg', 'image/svg+xml'],
] as const;

/** By address. No request ever names a file. */
export async function loadAssets(): Promise<Map<string, Content>> {
  const assets = new Map<string, Content>();
  for (const [path, file, type] of FILES)
    assets.set(path, { type, body: await readFile(new URL(file, FOLDER)) });
  return assets;
}
