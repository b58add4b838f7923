import type { Entry, Step } from '@zaxy/memory/internal';
import type { VNode } from 'preact';
import { counted, moment, spaced } from '../format.js';
import { fileLink } from '../links.js';
import { Badge, Cite, Kind, Summary } from '../parts.js';
import { Prose } from '../prose.js';
import { occasionInWords } from '../words.js';

const SPEAKERS: Partial<Record<Step['kind'], string>> = {
  user: 'User',
  assistant: 'Agent',
  plan: 'Approved plan',
  commit: 'Commit',
  report: 'Subagent’s report',
};
const NOUNS: Partial<Record<Entry['kind'], string>> = {
  command: 'command',
  edit: 'edit',
  tool: 'other tool call',
};

export const isWork = (entry: Entry): entry is Step & { kind: 'command' | 'edit' | 'tool' } =>
  entry.kind in NOUNS;

function Marks({ ended, failed, may_be_stale: isStale, integrity_ok: isIntact }: Step): VNode {
  return (
    <>
      {!isIntact && <Badge tone="bad">Seal broken</Badge>}
      {ended === 'undone' && <Badge tone="warn">Undone by the user</Badge>}
      {ended === 'retired' && <Badge tone="plain">Retired</Badge>}
      {isStale && <Badge tone="warn">May be stale</Badge>}
      {failed && <Badge tone="bad">Failed</Badge>}
    </>
  );
}

const Cut = ({ is_cut: isCut, citation }: Step): VNode | null =>
  isCut ? (
    <small>
      It goes on in <Cite citation={citation} />
    </small>
  ) : null;

const classOf = ({ kind, ended, seq }: Step, at: number | undefined): string =>
  `step ${kind} ${ended ?? ''} ${seq === at ? 'here' : ''}`;

export function Turn({ step, at }: { step: Step; at?: number }): VNode {
  const { kind, label, text, seq, citation } = step;
  const speaker = kind === 'fact' ? `Recorded: ${spaced(label)}` : (SPEAKERS[kind] ?? 'Note');
  const isLong = kind === 'plan' || kind === 'report';
  return (
    <article id={`e${seq}`} class={classOf(step, at)}>
      <div class="meta">
        <b>{(kind === 'user' && label) || speaker}</b>
        <time>{moment(step.at)}</time>
        <Marks {...step} />
        <Cite citation={citation} />
      </div>
      {isLong ? (
        <details open={seq === at}>
          <summary>{text.trim().split('\n')[0]?.replace(/^#+ /, '')}</summary>
          <Prose text={text} />
        </details>
      ) : (
        <Prose text={text} />
      )}
      <Cut {...step} />
    </article>
  );
}

export function Call({ step, at, isOpen }: { step: Step; at?: number; isOpen?: boolean }): VNode {
  const { label, text, seq, citation, path } = step;
  return (
    <details id={`e${seq}`} class={`${classOf(step, at)} call`} open={isOpen ?? seq === at}>
      <summary>
        <span class="mono">{label}</span>
        <Marks {...step} />
      </summary>
      {text && <pre>{text}</pre>}
      <div class="meta">
        <time>{moment(step.at)}</time>
        {path && <a href={fileLink(path)}>This file’s history</a>}
        <Cite citation={citation} />
        <Cut {...step} />
      </div>
    </details>
  );
}

/** Tool calls in a row, folded into one line. */
export function Work({ steps, at }: { steps: Step[]; at: number | undefined }): VNode {
  const counts = Object.entries(NOUNS).flatMap(([kind, noun]) => {
    const { length } = steps.filter((step) => step.kind === kind);
    return length > 0
      ? counted(length, length === steps.length ? noun.replace('other ', '') : noun)
      : [];
  });
  const failures = steps.filter(({ failed }) => failed).length;
  const isUndone = steps.every(({ ended }) => ended === 'undone');
  return (
    <details class={`work ${isUndone ? 'undone' : ''}`} open={steps.some(({ seq }) => seq === at)}>
      <summary>
        {counts.join(', ')}
        {failures > 0 && <Badge tone="bad">{`${failures} failed`}</Badge>}
        {isUndone && <Badge tone="warn">Undone by the user</Badge>}
      </summary>
      {steps.map((step) => (
        <Call key={step.seq} {...{ step, at }} />
      ))}
    </details>
  );
}

export function Told({
  told,
  at,
}: {
  told: Extract<Entry, { kind: 'memory' }>;
  at: number | undefined;
}): VNode {
  const { seq, occasion, tokens, cited, personal } = told;
  return (
    <details
      id={`e${seq}`}
      class={`step told ${seq === at ? 'here' : ''}`}
      open={occasion === 'prompt' || occasion === 'tool' || seq === at}
    >
      <summary>
        <b>Zaxy</b> {occasionInWords(occasion)}:{' '}
        {counted(cited.length, 'memory').replace(/ys$/, 'ies')}
        {tokens !== null && `, ${counted(tokens, 'token')}`}
      </summary>
      <ul>
        {personal > 0 && <li>{counted(personal, 'personal rule')}</li>}
        {cited.map(({ citation, type, summary }) => (
          <li>
            <Kind type={type} /> {summary ? <Summary text={summary} /> : <i>Erased since</i>}{' '}
            <Cite citation={citation} />
          </li>
        ))}
      </ul>
    </details>
  );
}
