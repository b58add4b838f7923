import { join } from 'node:path';

export function setUp(stage, url) {
  stage.write(join(stage.home, '.gemini', 'settings.json'), {
    security: { auth: { selectedType: 'gemini-api-key' } },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false },
  });
  // In place of `yolo`, which would allow Zaxy's tools whatever `init` did.
  stage.write(
    join(stage.home, '.gemini', 'policies', 'work.toml'),
    '[[rule]]\ntoolName = ["run_shell_command", "replace"]\ndecision = "allow"\npriority = 100\n',
  );
  return {
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: 'made-up',
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
  };
}

export const command = (prompt) => ['gemini', '-m', 'gemini-2.5-pro', '-p', prompt];

export const shell = (line) => ({ name: 'run_shell_command', input: { command: line } });

export const edit = (path, before, after) => [
  {
    name: 'replace',
    input: { file_path: path, old_string: before, new_string: after, instruction: 'Mend it.' },
  },
];

export const memoryTool = (name, input) => [{ name: `mcp_zaxy_${name}`, input }];
