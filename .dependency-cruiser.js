// The rules for imports inside one package, in whose folder this runs. Those between packages are
// in eslint.config.js.
import { basename } from 'node:path';

/** A folder may import only those before it. The files directly in `src/` come last. */
const FOLDER_ORDERS = {
  workspace: 'util git settings adapters origins logs',
  sync: 'chain git replica exchange',
  agents: 'base watcher setup checks hooks',
  memory: `base backend models vectors context semantic history record briefing learning recall
    browse graph notes transfer import erasure sync repair access health`,
};

const order = FOLDER_ORDERS[basename(process.cwd())]?.split(/\s+/);
const anyOf = (folders) => `^src/(?:${folders.join('|')})/`;

const circles = ['module', 'folder'].map((scope) => ({
  name: `no-${scope}-circle`,
  scope,
  from: {},
  to: { circular: true },
}));
const upwards = (folders) => [
  ...folders.map((folder, at) => ({
    name: `${folder}-imports-a-later-folder`,
    from: { path: anyOf([folder]) },
    to: { pathNot: anyOf(folders.slice(0, at + 1)) },
  })),
  {
    name: 'folder-is-not-in-FOLDER_ORDERS',
    from: {},
    to: { path: '^src/.+/', pathNot: anyOf(folders) },
  },
];

export default {
  forbidden: [...circles, ...(order ? upwards(order) : [])].map((rule) => ({
    ...rule,
    severity: 'error',
  })),
  options: { tsPreCompilationDeps: true, includeOnly: '^(?:src|page)/', exclude: '\\.test\\.ts$' },
};
