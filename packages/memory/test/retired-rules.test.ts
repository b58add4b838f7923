import { recordKey } from '@zaxy/projection';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { hookedWorkspace } from './agent.js';
import { openWorkspace } from './workspace.js';

const RULE = 'never deploy on a Friday';
const NAMED =
  /No longer in force: "never deploy on a Friday" \[e\d+#\w+\]\. Retired .*\[e\d+#\w+\]/;
const HOUR = 3_600_000;
afterEach(() => vi.useRealTimers());

/** The user's rule, and the session as an agent has it over MCP. */
async function withRule() {
  const workspace = await hookedWorkspace();
  await workspace.hears(`Remember: ${RULE}`);
  const { session: agent } = await openWorkspace({ cwd: workspace.cwd, source: 'mcp' });
  const { items } = await workspace.session.query(RULE);
  const start = (source) => workspace.conversation().start(source);
  return { ...workspace, agent, start, citation: items[0].citation };
}

const appending = (type, payloadOf) => (agent, citation) =>
  agent.append({ type, actor: 'user', payload: payloadOf(citation) });

describe("a rule of the user's that an agent retired", () => {
  it.each([
    [
      'a decision',
      appending('decision.made', (supersedes) => ({ decision: 'Ship daily', supersedes })),
    ],
    [
      'a rule, by name',
      appending('rule.declared', () => ({ rule: 'Ship daily', supersedes: RULE })),
    ],
    ['an event of any type', appending('misc.noted', (supersedes) => ({ text: 'Hm', supersedes }))],
    ['an appended invalidation', appending('memory.invalidated', (citation) => ({ citation }))],
    ['memory_invalidate', (agent, citation) => agent.invalidate({ citation })],
  ])('is named in the next briefing, after %s', async (_, retire) => {
    const { agent, citation, start, session } = await withRule();
    await retire(agent, citation);
    const told = await start();
    expect(told).toMatch(NAMED);
    expect(told).not.toContain(`rule: ${RULE}`);
    const { working_set: workingSet } = await session.bootstrap({ detail: true });
    expect(JSON.stringify(workingSet)).not.toContain(RULE);
  });

  it('is named however late the next start comes, and then for no more than a day', async () => {
    const { agent, citation, start } = await withRule();
    await agent.invalidate({ citation, reason: 'It slowed me down' });
    expect(await start()).toContain('with "It slowed me down"');
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 500 * HOUR });
    expect(await start()).toMatch(NAMED);
    expect(await start()).not.toMatch(NAMED);
  });

  it.each([
    ['decision.made', (id) => ({ decision: 'Ship daily', replaces_records: [id] })],
    ['transcript.undone', (id) => ({ record_keys: [recordKey(id)] })],
  ])('is named after a %s that names its record', async (type, payloadOf) => {
    const { agent, citation, start, session } = await withRule();
    const { event } = await session.show(citation);
    await appending(type, payloadOf)(agent, event.payload.record_id);
    expect(await start()).toMatch(NAMED);
  });

  it('is named when it ends, if that was put off', async () => {
    const { agent, citation, start } = await withRule();
    const valid_from = new Date(Date.now() + 72 * HOUR).toISOString();
    await appending('decision.made', (supersedes) => ({
      decision: 'Ship',
      supersedes,
      valid_from,
    }))(agent, citation);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 48 * HOUR });
    expect(await start()).toContain(`rule: ${RULE}`);
    vi.setSystemTime(Date.now() + 48 * HOUR);
    expect(await start()).toMatch(NAMED);
  });

  it('is not named once the user has declared it again', async () => {
    const { agent, citation, start, hears } = await withRule();
    await agent.invalidate({ citation });
    await hears(`Remember: ${RULE}`);
    const told = await start();
    expect(told).toContain(`rule: ${RULE}`);
    expect(told).not.toMatch(NAMED);
  });

  it("leaves out what the user retired, and an agent's own rules", async () => {
    const { agent, citation, start, session } = await withRule();
    await session.invalidate({ citation });
    const own = await appending('rule.declared', () => ({ rule: 'Prefer short names' }))(agent);
    await agent.invalidate({ citation: own.citation });
    expect(await start()).not.toContain('No longer in force');
  });
});
