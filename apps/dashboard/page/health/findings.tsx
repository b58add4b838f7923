import type { ComponentChildren, VNode } from 'preact';
import type { Answers } from '../../src/index.js';
import { useApi } from '../api.js';
import { counted, shortCitation } from '../format.js';
import { Badge, Cite, Message, Notice, Problem, type Tone } from '../parts.js';
import { ZaxyCommand } from '../reaching.js';

type Report = Answers['health'];

/** By the name of doctor's check. */
const SUBJECTS: Record<string, string> = {
  log: 'Log',
  'git-clean': 'Safe from git clean',
  'git-ignore': 'Kept out of commits',
  'cloned-log': 'Events from a clone',
  backend: 'Graph store',
  capture: 'Recording',
  models: 'Search models',
  settings: 'Settings',
  postgres: 'Database access',
  sync: 'Sync',
  'personal-sync': 'Personal sync',
  clients: 'Agents',
};
const TRIALS: Record<string, string> = {
  files: 'the log can be written',
  hooks: 'the hooks run',
  mcp: 'the MCP server starts',
  models: 'the search models answer',
  clients: 'the agents’ settings are whole',
};
const TONES = { ok: 'good', warning: 'warn', error: 'bad' } as const;
const CHECKED_FACTS = 100;

export function Finding(props: {
  tone: Tone;
  subject: string;
  children: ComponentChildren;
}): VNode {
  return (
    <li>
      <Badge tone={props.tone}>{props.subject}</Badge>
      <div>{props.children}</div>
    </li>
  );
}

function Check({ check }: { check: Report['checks'][number] }): VNode {
  const { name, status, message, fix, commands } = check;
  // Where the mending is by hand, the command shows whether it worked.
  const isByHand = status !== 'ok' && commands.length === 0;
  return (
    <Finding tone={TONES[status]} subject={SUBJECTS[name] ?? name}>
      <p>
        <Message text={message} />
      </p>
      {fix && (
        <p class="muted">
          <Message text={isByHand ? `${fix} Then check again:` : fix} />
        </p>
      )}
      {(isByHand ? ['zaxy doctor'] : commands).map((command) => (
        <ZaxyCommand text={command} />
      ))}
    </Finding>
  );
}

/** What `zaxy doctor` would say, and the facts that may be stale. */
export function Findings(props: { report: Report; revision: string }): VNode {
  const { report, revision } = props;
  const { data, error } = useApi('facts', { limit: CHECKED_FACTS }, revision);
  const stale = data?.facts.filter((fact) => fact.current && fact.may_be_stale) ?? [];
  const having = (status: string): VNode[] =>
    report.checks
      .filter((check) => check.status === status)
      .map((check) => <Check key={check.name} check={check} />);
  const [faults, passed] = [[...having('error'), ...having('warning')], having('ok')];
  const trials = new Intl.ListFormat('en-GB').format(
    report.not_checked.map((name) => TRIALS[name] ?? name),
  );
  return (
    <>
      <h2>Warnings</h2>
      <Problem error={error} />
      {data && faults.length + stale.length === 0 && (
        <Notice tone="good" text="None, from the checks that this page can make." />
      )}
      <ul class="pane findings">
        {faults}
        {stale.map(({ citation, entity_name: name }) => (
          <Finding tone="warn" subject="Stale fact">
            <p>
              “{name}” may be stale: a file that it is about has changed.{' '}
              <Cite citation={citation} />
            </p>
            <p class="muted">If it no longer holds, retire it:</p>
            <ZaxyCommand text={`zaxy memory invalidate "${shortCitation(citation)}"`} />
          </Finding>
        ))}
        <Finding tone="plain" subject="Not checked">
          <p>
            This page only reads, so it has not tried whether {trials}.
            {data?.facts.length === CHECKED_FACTS &&
              ` It looks for stale facts among the newest ${CHECKED_FACTS} only.`}
          </p>
          <ZaxyCommand text={'zaxy doctor'} />
        </Finding>
      </ul>
      <details class="pane passed">
        <summary>{counted(passed.length, 'check')} passed</summary>
        <ul class="findings">{passed}</ul>
      </details>
    </>
  );
}
