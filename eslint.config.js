import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import globals from 'globals';
import ts from 'typescript-eslint';

/** Which layers each layer may import. Tags are in each manifest's `nx.tags`. */
const layers = {
  base: ['base'],
  projection: ['base'],
  retrieval: ['base', 'projection'],
  checkout: ['base', 'projection', 'retrieval'],
  lessons: ['base', 'projection', 'retrieval'],
  capture: ['base', 'projection'],
  adapter: ['base', 'projection', 'retrieval', 'adapter'],
  workspace: ['base', 'projection'],
  sync: ['base', 'workspace'],
  agents: ['base', 'projection', 'lessons', 'capture', 'workspace', 'sync'],
  memory: [
    'base',
    'projection',
    'retrieval',
    'checkout',
    'lessons',
    'capture',
    'workspace',
    'sync',
    'agents',
  ],
  harness: ['base', 'projection', 'capture', 'memory'],
  door: ['base', 'memory'],
  cli: ['base', 'workspace', 'agents', 'memory', 'door', 'harness'],
};

const optionalPackages = ['projection-*', 'eventloom-pg', 'models-local', 'benchmark', 'tracing'];
const untyped = ['**/*.js', '**/*.test.ts', '**/test/**'];

export default ts.config(
  { ignores: ['**/dist/', '**/assets/', '.nx/'] },
  js.configs.recommended,
  ts.configs.strictTypeChecked,
  {
    languageOptions: { globals: globals.node, parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/no-unnecessary-condition': [
        'error',
        { allowConstantLoopConditions: true },
      ],
      'max-lines': ['error', { max: 400 }],
    },
  },
  {
    files: ['**/src/**/*.ts'],
    ignores: untyped,
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': [
        'error',
        {
          // The CLI loads each command's packages on demand to start fast.
          checkDynamicDependenciesExceptions: ['@zaxy/.*'],
          depConstraints: Object.entries(layers).map(([layer, allowed]) => ({
            sourceTag: `layer:${layer}`,
            onlyDependOnLibsWithTags: allowed.map((name) => `layer:${name}`),
          })),
        },
      ],
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              group: optionalPackages.map((name) => `@zaxy/${name}`),
              message: 'This package is an optional install: load it with loadOptional().',
            },
          ],
        },
      ],
    },
  },
  {
    files: untyped,
    extends: [ts.configs.disableTypeChecked],
    rules: { '@typescript-eslint/explicit-function-return-type': 'off' },
  },
  // The plugin's scripts run unbuilt, as CommonJS. `tsc` checks their types.
  { files: ['plugins/**/*.js'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
);
