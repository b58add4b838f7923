import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { messageOf, ZaxyError } from '@zaxy/eventloom';

export interface NativeDatabase {
  initSync(): void;
  close(): void;
}

export interface NativeStatement {
  initSync(): void;
  isSuccess(): boolean;
  getErrorMessage(): string;
}

export interface NativeResult {
  hasNext(): boolean;
  getNextSync(): unknown;
  close(): void;
}

export interface NativeConnection {
  initSync(): void;
  setMaxNumThreadForExec(threads: number): void;
  executeSync(statement: NativeStatement, result: NativeResult, values: [string, unknown][]): void;
  querySync(cypher: string, result: NativeResult): void;
  close(): void;
}

/** The addon of kuzu 0.11.3, the version that the manifest pins. */
export interface Addon {
  NodeDatabase: new (
    path: string,
    poolBytes: number,
    compress: boolean,
    readOnly: boolean,
    maxBytes: number,
    autoCheckpoint: boolean,
    checkpointBytes: number,
  ) => NativeDatabase;
  NodeConnection: new (database: NativeDatabase) => NativeConnection;
  NodePreparedStatement: new (connection: NativeConnection, cypher: string) => NativeStatement;
  NodeQueryResult: new () => NativeResult;
}

const WITHOUT_KUZU = 'To do without Kuzu, set PROJECTION_BACKEND=builtin.';

/**
 * Kuzu's install script only copies a binary and its wrappers into place, and package managers
 * often block it. The binary is therefore taken from wherever it lies, and used without them.
 */
export function findAddon(moduleFolders: readonly string[]): string {
  const home = moduleFolders
    .map((folder) => join(folder, 'kuzu'))
    .find((folder) => existsSync(join(folder, 'package.json')));
  if (!home) {
    throw new ZaxyError('package_broken', '@zaxy/projection-kuzu cannot find the kuzu package.', {
      remediation: `Run \`npm install @zaxy/projection-kuzu\` again. ${WITHOUT_KUZU}`,
    });
  }
  const system = `${process.platform}-${process.arch}`;
  const binary = [join(home, 'kuzujs.node'), join(home, 'prebuilt', `kuzujs-${system}.node`)].find(
    (file) => existsSync(file),
  );
  if (binary) return binary;
  throw new ZaxyError(
    'package_broken',
    `kuzu is installed, but has no binary for ${system}, and its install script did not build one.`,
    { remediation: `Allow kuzu's install script and run \`npm rebuild kuzu\`. ${WITHOUT_KUZU}` },
  );
}

let addon: Addon | undefined;

export function loadAddon(): Addon {
  if (addon) return addon;
  const require = createRequire(import.meta.url);
  const binary = findAddon(require.resolve.paths('kuzu') ?? []);
  try {
    return (addon = require(binary) as Addon);
  } catch (cause) {
    throw new ZaxyError('package_broken', `Kuzu's binary does not load: ${messageOf(cause)}`, {
      remediation: `Reinstall @zaxy/projection-kuzu. On Linux it needs glibc. ${WITHOUT_KUZU}`,
      cause,
    });
  }
}
