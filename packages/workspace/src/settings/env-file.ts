import { existsSync, statSync } from 'node:fs';
import { parse } from 'dotenv';
import { readTextFile } from '../util/text-file.js';

/** A missing file is empty, and so is a folder: Python projects often call theirs `.env`. */
export function readEnvFile(path: string): Record<string, string> {
  if (!existsSync(path) || !statSync(path).isFile()) return {};
  return parse(readTextFile(path));
}
