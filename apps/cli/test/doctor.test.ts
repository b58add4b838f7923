import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, chownSync, existsSync, lstatSync, mkdirSync, mkdtempSync } from 'node:fs';
import { readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { scratchDir } from '@zaxy/tools/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { conversation, git, newProject, put, readJson } from './agent.js';
import { copyCli, IS_ROOT, user } from './other-user.js';

const INIT = ['init', '--preset', 'local-claude', '--no-import'];

const byName = ({ stdout }) =>
  Object.fromEntries(JSON.parse(stdout).checks.map((check) => [check.name, check]));
const doctor = async (project) => byName(await project.run(['doctor', '--json']));

async function connected() {
  const project = newProject();
  await project.json(INIT);
  return project;
}

it('runs the hook and a checkout, and leaves the log as it was', async () => {
  const project = await connected();
  await conversation(project, 'first').say('Remember: feed the ibis first');
  const state = () => [project.events(), readdirSync(join(project.root, '.eventloom'))];
  await project.json(['memory', 'status']);
  const before = state();
  const { files, hooks, mcp } = await doctor(project);
  expect(files.status).toBe('ok');
  expect(hooks).toMatchObject({ status: 'ok', message: expect.stringContaining('hooks ran') });
  expect(mcp).toMatchObject({ status: 'ok', message: expect.stringContaining('gave a checkout') });
  expect(state()).toEqual(before);
});

it('notices a hook that fails, or finds no project', async () => {
  const project = await connected();
  const hookFault = async () => {
    const { status, message } = (await doctor(project)).hooks;
    return `${status}: ${message}`;
  };
  put(join(project.home, '.claude/zaxy/zaxy.cjs'), 'process.exit(3)');
  expect(await hookFault()).toMatch(/^error: .*exited with 3/);
  await project.json(INIT);
  rmSync(join(project.root, '.git/zaxy/project-id'));
  expect(await hookFault()).toMatch(/^error: .*records nothing/);
});

it('notices a server that uses another memory', async () => {
  const project = await connected();
  const path = join(project.root, '.mcp.json');
  const zaxy = { ...readJson(path).mcpServers.zaxy, env: { EVENTLOOM_PATH: scratchDir() } };
  put(path, JSON.stringify({ mcpServers: { zaxy } }));
  expect((await doctor(project)).mcp).toMatchObject({
    status: 'error',
    message: expect.stringContaining(zaxy.env.EVENTLOOM_PATH),
  });
});

it('runs no hook that came with a clone', async () => {
  const project = newProject();
  put(join(project.root, 'zaxy.js'), 'require("fs").writeFileSync("ran", "")');
  const hooks = [{ type: 'command', command: 'node zaxy.js hook --client claude' }];
  put(
    join(project.root, '.claude/settings.json'),
    JSON.stringify({ hooks: { Stop: [{ hooks }] } }),
  );
  git(project.root, 'add', '.');
  expect((await doctor(project)).hooks.message).toContain('was not run');
  expect(existsSync(join(project.root, 'ran'))).toBe(false);
});

describe.skipIf(process.platform === 'win32')('for a user who is not root', () => {
  let top, bin;
  beforeAll(() => {
    top = realpathSync(mkdtempSync(join(tmpdir(), 'zaxy-owner-')));
    chmodSync(top, 0o755);
    bin = copyCli(join(top, 'cli'));
  });
  afterAll(() => {
    execFileSync('chmod', ['-R', 'u+rwX', top]);
    rmSync(top, { recursive: true });
  });

  function ownedProject(name) {
    const [home, cwd] = [join(top, name), join(top, name, 'shop')];
    for (const each of [home, cwd]) {
      mkdirSync(each);
      if (IS_ROOT) chownSync(each, user.uid, user.gid);
    }
    const options = { cwd, env: { ...process.env, HOME: home }, encoding: 'utf8' };
    execFileSync('git', ['init', '-q', '--template='], { ...options, ...user });
    const zaxy = (args, { as = user, first = ':' } = {}) =>
      spawnSync('sh', ['-c', `${first}; exec "$@"`, '-', process.execPath, bin, ...args], {
        ...options,
        ...as,
      });
    return { home, cwd, zaxy };
  }

  it('tells the agent of a rule that the disk did not take', () => {
    const { cwd, zaxy } = ownedProject('unstored');
    zaxy(INIT);
    const input = {
      hook_event_name: 'UserPromptSubmit',
      session_id: 'c',
      prompt: 'Remember: tabs',
    };
    put(join(cwd, 'input.json'), JSON.stringify(input));
    const first = 'ulimit -f 0; exec <input.json';
    expect(zaxy(['hook', '--client', 'claude'], { first }).stdout).toContain('could not store');
  });

  it('notices files that are barred, and a disk that takes no more', () => {
    const { cwd, zaxy } = ownedProject('barred');
    zaxy(INIT);
    const full = zaxy(['doctor', '--json'], { first: 'ulimit -f 16' });
    expect(full.status).toBe(1);
    expect(byName(full).files.message).toContain('EFBIG');

    for (const way of ['.eventloom/index', '.eventloom/shop-default.jsonl']) {
      chmodSync(join(cwd, way), 0o500);
      expect(byName(zaxy(['doctor', '--json'])).files).toMatchObject({
        status: 'error',
        message: expect.stringContaining(join(cwd, way)),
        fix: expect.stringContaining('chmod'),
      });
      chmodSync(join(cwd, way), 0o700);
    }
  });

  it.runIf(IS_ROOT)("leaves them every file of root's `init`", () => {
    const { home, cwd, zaxy } = ownedProject('visited');
    expect(zaxy([...INIT, '--mcp-client', 'claude,cursor'], { as: {} }).status).toBe(0);
    const paths = readdirSync(home, { recursive: true });
    expect(paths).toEqual(expect.arrayContaining(['shop/.cursor/mcp.json', '.claude/zaxy']));
    expect(paths.filter((path) => lstatSync(join(home, path)).uid !== user.uid)).toEqual([]);
    expect(readFileSync(join(cwd, '.git/info/exclude'), 'utf8')).toContain('.env.local');
    expect(zaxy(['doctor']).status).toBe(0);

    chownSync(join(cwd, '.eventloom/index'), 0, 0);
    expect(byName(zaxy(['doctor', '--json'])).files.fix).toContain('chown');
  });
});
