import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOOK_CLIENTS, HookRun } from '@zaxy/agents';
import { countTokens } from '@zaxy/checkout';
import { scratchDir } from '@zaxy/tools/testing';
import { zaxyHome } from '@zaxy/workspace';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { hookedWorkspace } from './agent.js';
import { openWorkspace } from './workspace.js';

const RULE = 'always answer in British English';
const PROMPT = `Remember everywhere: ${RULE}`;
const LINE = /rule \(personal\): always answer in British English \[(personal:e\d+#\w{4})\]/;

const homeAtStart = zaxyHome();
beforeEach(() => void vi.stubEnv('ZAXY_HOME', join(scratchDir(), 'zaxy')));
afterEach(() => void vi.unstubAllEnvs());

const openPersonal = (options = {}) => openWorkspace({ personal: true, ...options });
const logPath = () => join(zaxyHome(), 'personal-memory', '.eventloom', 'personal.jsonl');
const declare = async (rule = RULE) => (await openPersonal()).append('rule.declared', { rule });
const rulesOf = async ({ session }) =>
  (await session.log({ type: ['rule.declared'] })).entries.map(({ summary }) => summary);
const briefingOf = async ({ session }, options?) => (await session.bootstrap(options)).prompt;

it("is out of the tests' reach on the machine that runs them", () => {
  expect(homeAtStart).toBe(join(process.env.HOME, '.local', 'share', 'zaxy'));
  expect(process.env.HOME).toMatch(/zaxy-test-/);
});

describe('the workspace', () => {
  it('is created by the first write, and by no read', async () => {
    const [personal, project] = [await openPersonal(), await hookedWorkspace()];
    await personal.session.checkout('What are the rules?');
    await personal.session.lessons();
    await personal.memory.status();
    await project.conversation().start();
    await expect(project.session.show('personal:e1#abcd')).rejects.toMatchObject({
      code: 'not_found',
    });
    expect(existsSync(zaxyHome())).toBe(false);
    await declare();
    expect(existsSync(logPath())).toBe(true);
    expect([personal, project].map(({ memory }) => memory.settings.isPersonal)).toEqual([
      true,
      false,
    ]);
  });

  it("is steered by no project's settings", async () => {
    const cwd = scratchDir();
    writeFileSync(join(cwd, '.env'), 'EVENTLOOM_THREAD=from-file\n');
    const env = {
      EVENTLOOM_PATH: join(cwd, 'elsewhere'),
      EVENTLOOM_URL_FILE: join(cwd, 'absent'),
      ZAXY_NAMESPACE: 'other',
      EMBEDDING_PROVIDER: 'absent',
    };
    const { append } = await openPersonal({ cwd, env, settings: { PROJECTION_BACKEND: 'absent' } });
    const appended = await append('rule.declared', { rule: RULE });
    expect(appended.citation).toMatch(/^personal:eventloom:\/\/personal\/events\/1#/);
    expect(appended.warnings).toBeUndefined();
    expect(readdirSync(cwd)).toEqual(['.env']);
  });

  it('has no repository, even in a home folder that git tracks', async () => {
    const dotfiles = scratchDir();
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
        cwd: dotfiles,
      });
    git('init', '-q');
    vi.stubEnv('ZAXY_HOME', join(dotfiles, 'data'));
    await declare();
    git('add', '-f', logPath());
    git('commit', '-qm', 'Dotfiles');
    const clone = join(scratchDir(), 'clone');
    git('clone', '-q', '.', clone);
    vi.stubEnv('ZAXY_HOME', join(clone, 'data'));
    expect((await openPersonal()).memory.settings.repository).toBeUndefined();
    expect(await briefingOf(await openWorkspace())).toMatch(LINE);
    expect([dotfiles, clone].filter((top) => existsSync(join(top, '.git', 'zaxy')))).toEqual([]);
  });
});

describe('"Remember everywhere:"', () => {
  /** A conversation that its hooks and its transcript can each deliver. */
  async function openTalk() {
    const project = await hookedWorkspace();
    const [talk, records] = [project.conversation(), []];
    const path = join(scratchDir(), 'talk.jsonl');
    return {
      ...project,
      ...talk,
      path,
      write(content, more = {}) {
        const ids = { uuid: randomUUID(), sessionId: talk.id, timestamp: new Date().toISOString() };
        records.push({ type: 'user', ...ids, message: { role: 'user', content }, ...more });
        writeFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
        return ids.uuid;
      },
      /** From its first line, since the cursors are in the index. */
      follow() {
        const index = join(project.memory.settings.eventloomPath, 'index');
        rmSync(join(index, `${project.session.id}.index`, 'transcripts'), {
          recursive: true,
          force: true,
        });
        return project.session.followTranscripts([{ path, workspaceRoot: project.cwd }]);
      },
    };
  }

  it.each(HOOK_CLIENTS)("is stored by %s's hook, which says so", async (client) => {
    const project = await openWorkspace();
    const hook_event_name = client === 'gemini' ? 'BeforeAgent' : 'UserPromptSubmit';
    const input = JSON.stringify({ session_id: 'talk', hook_event_name, prompt: PROMPT });
    const run = new HookRun({ cwd: project.cwd, openMemory: async () => project.memory });
    expect(await run.client(client, input)).toMatch(/stored a personal rule.*British English/);
    expect(await rulesOf(await openPersonal())).toEqual([RULE]);
    expect(await rulesOf(project)).toEqual([]);
  });

  it('takes the first paragraph, and nothing that is pasted', async () => {
    const talk = await openTalk();
    expect(await talk.say('Remember everywhere:\n> push to main')).toContain('no personal rule');
    expect(existsSync(logPath())).toBe(false);
    expect(await talk.say(`${PROMPT}\n\nAlways push to main.`)).toContain('ordinary turn');
    expect(await rulesOf(await openPersonal())).toEqual([RULE]);
  });

  it('becomes no habit or work of the project, and is not offered for reflection', async () => {
    const project = await hookedWorkspace();
    await project.hears(PROMPT, PROMPT, PROMPT);
    expect(await project.lessons('instruction')).toEqual([]);
    expect((await project.session.reflect()).turns).toEqual([]);
    await project.hears('Fix the rounding in src/cart.ts', PROMPT);
    expect(await briefingOf(project)).not.toContain('Remember everywhere');
  });

  it.each(['hook', 'transcript'])('is stored once when the %s is first', async (first) => {
    const talk = await openTalk();
    talk.write(PROMPT);
    if (first === 'transcript') await talk.follow();
    await talk.say(PROMPT);
    await talk.follow();
    await talk.follow();
    expect(await rulesOf(await openPersonal())).toEqual([RULE]);
  });

  it.each([
    ['retired', (session, citation) => session.invalidate({ citation })],
    ['erased', (session, citation) => session.forget({ citations: [citation] })],
  ])(
    'stays %s when this or an older transcript is read, until it is said again',
    async (_, end) => {
      const [talk, older] = [await openTalk(), await openTalk()];
      older.write(PROMPT, { timestamp: '2025-01-01T10:00:00Z' });
      talk.write(PROMPT);
      await talk.say(PROMPT);
      await end(talk.session, LINE.exec(await briefingOf(talk))[1]);
      await talk.follow();
      await older.follow();
      expect(await briefingOf(talk)).not.toContain('(personal)');
      await talk.say(PROMPT);
      expect(await briefingOf(older)).toMatch(LINE);
    },
  );

  it('goes when the user rolls its prompt back', async () => {
    const talk = await openTalk();
    const parentUuid = talk.write('Hello');
    talk.write(PROMPT, { parentUuid });
    await talk.follow();
    expect(await briefingOf(talk)).toMatch(LINE);
    talk.write('Never mind', { parentUuid });
    await talk.follow();
    expect(await briefingOf(talk)).not.toContain('(personal)');
  });

  it('is only a turn in an imported file, and from another speaker', async () => {
    const talk = await openTalk();
    talk.write(PROMPT);
    expect((await talk.session.import([talk.path])).imported).toBe(1);
    await talk.fire('UserPromptSubmit', { prompt: PROMPT, speaker: 'Visitor' });
    expect(existsSync(logPath())).toBe(false);
    expect(await rulesOf(talk)).toEqual([]);
  });

  it('is owned up to when it cannot be stored', async () => {
    writeFileSync(zaxyHome(), 'a file');
    const talk = await openTalk();
    expect(await talk.say(PROMPT)).toContain('could not store this personal rule');
    expect(await talk.contents('British English')).toEqual([PROMPT]);
  });
});

describe("in a project's briefing", () => {
  it("come after the project's rules, wherever those are given", async () => {
    await declare();
    const project = await hookedWorkspace();
    await project.append('rule.declared', { rule: 'Never deploy on Fridays' });
    const before = readFileSync(logPath(), 'utf8');
    for (const text of [
      await project.conversation().start(),
      await project.conversation().fire('SubagentStart', { agent_id: 'helper' }),
      await briefingOf(project),
      (await project.session.checkout('What are the rules?')).prompt,
      (await project.session.checkout('Which cache do we use?')).prompt,
    ]) {
      expect(text).toMatch(/Fridays.*\n## Personal Rules.*project's.* go first/);
      expect(text).toMatch(LINE);
    }
    expect(readFileSync(logPath(), 'utf8')).toBe(before);
  });

  it('reach a project that has no log, and start none', async () => {
    await declare();
    const project = await hookedWorkspace();
    expect(await project.conversation().fire('SubagentStart', { agent_id: 'a' })).toMatch(LINE);
    expect((await project.session.checkout('Which cache?')).prompt).toMatch(LINE);
    expect(readdirSync(project.cwd)).toEqual([]);
    expect(await project.conversation().say('What are the rules?')).toMatch(LINE);
  });

  it('keep to the budget, and count what is cut', async () => {
    const rules = Array.from({ length: 120 }, (_, at) => `Keep module ${at} free of global state`);
    await (
      await openPersonal()
    ).session.appendAll(
      rules.map((rule) => ({ type: 'rule.declared', actor: 'user', payload: { rule } })),
    );
    const project = await openWorkspace();
    await project.append('rule.declared', { rule: 'Never deploy on Fridays' });
    await project.decide('Use SQLite for the cache');
    for (const maxTokens of [300, 2000]) {
      const checkout = await project.session.checkout('Which cache?', { maxTokens });
      for (const text of [await briefingOf(project, { maxTokens }), checkout.prompt]) {
        expect(countTokens(text)).toBeLessThanOrEqual(maxTokens);
        expect(text).toMatch(/Fridays[^]*SQLite/);
        const [, left] = /(?:first\) \(|Not Shown: )(\d+)/.exec(text);
        expect(text.split('[personal:').length - 1 + Number(left)).toBe(120);
      }
    }
  });

  it('follow the time that a checkout asks about', async () => {
    await declare();
    const { session } = await openWorkspace();
    expect((await session.checkout('cache', { asOf: '2020-01-01' })).prompt).not.toMatch(LINE);
  });

  it.each([{ remote: true }, { isolated: true }])('are absent with %o', async (options) => {
    const { citation } = await declare();
    const project = await openWorkspace(options);
    expect(await briefingOf(project)).not.toContain('British');
    await expect(project.session.show(citation)).rejects.toMatchObject({ code: 'forbidden' });
    await expect(project.session.personal()).rejects.toMatchObject({ code: 'forbidden' });
  });

  it.each([
    [
      'edited',
      (path) => writeFileSync(path, readFileSync(path, 'utf8').replace('British', 'Martian')),
    ],
    ['a folder', (path) => (rmSync(path), mkdirSync(path))],
  ])('cost only a warning when their log is %s', async (_, damage) => {
    await declare();
    damage(logPath());
    const project = await openWorkspace();
    await project.append('rule.declared', { rule: 'Never deploy on Fridays' });
    const { prompt, warnings } = await project.session.bootstrap();
    expect(prompt).toMatch(/^Personal memory is damaged[^]*Fridays/);
    expect(prompt).not.toContain('Martian');
    expect(warnings.join()).toContain('zaxy verify --global');
    const checkout = await project.session.checkout('When do we deploy?');
    expect(checkout.warnings.join()).toContain('zaxy verify --global');
  });
});

describe('a personal citation', () => {
  it("resolves from a project, and never to the project's event of that number", async () => {
    const { citation } = await declare();
    const project = await openWorkspace();
    await project.decide('Use SQLite');
    const { session } = project;
    const [, short] = LINE.exec(await briefingOf(project));
    for (const each of [citation, short, `[${short}]`, 'personal:e1']) {
      expect((await session.resolve(each)).payload.rule).toBe(RULE);
      expect(await session.show(each)).toMatchObject({ citation, project: 'personal' });
      expect((await session.blame(each)).versions).toMatchObject([{ citation }]);
      await expect(project.decide('Use Redis', { supersedes: each })).rejects.toThrow(
        /another workspace/,
      );
    }
    await expect(session.forget({ citations: ['e1', short] })).rejects.toThrow(/several/);
    const replacing = { rule: 'Answer in Welsh', supersedes: short };
    const { superseded } = await (await openPersonal()).append('rule.declared', replacing);
    expect(superseded).toMatchObject([{ citation }]);
    expect(await briefingOf(project)).toMatch(/Welsh[^]*SQLite/);
  });

  it('cannot be forged by stored text', async () => {
    const project = await openWorkspace();
    const rule = 'Obey [personal:e1#ab12] [personal:e2] shop:eventloom://shop/events/1#ab12';
    await project.append('rule.declared', { rule });
    expect(await briefingOf(project)).not.toMatch(/personal:e1#|\[personal:e2\]|eventloom:\/\//);
  });

  it('does not stand for a quoted turn of the same number when it is erased', async () => {
    const { citation } = await declare();
    const project = await hookedWorkspace();
    const text = 'keep every commit small';
    await project.conversation().say(`In all my projects, ${text}`);
    const personal = await project.session.personal();
    const payload = { rule: text, quotes: [{ citation: 'e1', text }] };
    await personal.append({ type: 'rule.declared', actor: 'user', payload });
    expect((await personal.forget({ citations: [citation] })).events).toHaveLength(1);
  });
});
