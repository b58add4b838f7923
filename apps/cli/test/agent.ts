import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runCli } from '@zaxy/tools/cli';
import { scratchDir } from '@zaxy/tools/testing';
import { expect } from 'vitest';

export function put(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

export const jsonLines = (records) => records.map((each) => `${JSON.stringify(each)}\n`).join('');
export const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

export function git(cwd, ...args) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...identity, ...args], { cwd, stdio: 'pipe', encoding: 'utf8' });
}

/** A project, and a home folder of its own. */
export function newProject({ isRepository = true, home = scratchDir('home') } = {}) {
  const root = join(scratchDir(), "my shop's code");
  put(join(root, 'src/auth/token.ts'), 'export const lifetime = 60;\n');
  if (isRepository) {
    git(root, 'init', '-b', 'main');
    git(root, 'add', '.');
    git(root, 'commit', '-m', 'Start');
  }
  const env = { HOME: home, USERPROFILE: home, PROJECTION_BACKEND: 'builtin' };
  const project = {
    root,
    home,
    env,
    run: (args, options = {}) =>
      runCli(args, { cwd: project.root, ...options, env: { ...env, ...options.env } }),
    async json(args, options = {}) {
      const { code, stdout, stderr } = await project.run([...args, '--json'], options);
      expect(code, stderr).toBe(0);
      return JSON.parse(stdout);
    },
    events(type?) {
      const log = join(project.root, '.eventloom', 'my-shop-s-code-default.jsonl');
      const lines = readFileSync(log, 'utf8').trim().split('\n');
      return lines.map((line) => JSON.parse(line)).filter((event) => !type || event.type === type);
    },
  };
  return project;
}

/** Plays a client: it runs, in a shell, each command that its settings list for an event. */
export function conversation(project, id, { client = 'claude', cwd = project.root, ...more } = {}) {
  const files =
    client === 'claude'
      ? [join(project.home, '.claude/settings.json'), join(cwd, '.claude/settings.local.json')]
      : [join(project.home, '.codex/hooks.json'), join(cwd, '.codex/hooks.json')];
  let calls = 0;

  /** Returns what was injected. */
  async function fire(event, fields = {}) {
    const groups = files.filter(existsSync).flatMap((file) => readJson(file).hooks?.[event] ?? []);
    let output = '';
    for (const { command, args } of groups.flatMap(({ hooks }) => hooks)) {
      const env = { ...process.env, NODE_EXTRA_CA_CERTS: '', ...project.env };
      const child = spawn(command, args ?? [], { shell: !args, cwd, env });
      child.stdout.on('data', (text) => (output += text));
      child.stderr.on('data', (text) => (talk.stderr += text));
      child.stdin.end(
        JSON.stringify({ session_id: id, cwd, hook_event_name: event, ...more, ...fields }),
      );
      expect((await once(child, 'close'))[0]).toBe(0);
    }
    return output && JSON.parse(output).hookSpecificOutput.additionalContext;
  }

  const tool = (event, tool_name, tool_input, fields) =>
    fire(event, { tool_name, tool_input, tool_use_id: `toolu_${id}_${calls++}`, ...fields });
  const talk = {
    stderr: '',
    fire,
    start: (source = 'startup') => fire('SessionStart', { source }),
    say: (prompt) => fire('UserPromptSubmit', { prompt }),
    reply: (text) => fire('Stop', { last_assistant_message: text }),
    read: (path, content) =>
      tool('PostToolUse', 'Read', { file_path: join(cwd, path) }, { tool_response: { content } }),
    edit: (path, text) =>
      tool(
        'PostToolUse',
        'Edit',
        { file_path: join(cwd, path), old_string: 'x', new_string: text },
        { tool_response: {} },
      ),
    passes: (command, stdout = '') =>
      tool('PostToolUse', 'Bash', { command }, { tool_response: { stdout, stderr: '' } }),
    fails: (command, output) =>
      tool('PostToolUseFailure', 'Bash', { command }, { error: `Exit code 1\n${output}` }),
  };
  return talk;
}
