import type { Json, JsonObject } from '@zaxy/eventloom';
import type { ComponentChildren, VNode } from 'preact';
import { moment, spaced, visible } from '../format.js';
import { fileLink } from '../links.js';
import { Cite } from '../parts.js';
import { clientInWords, occasionInWords } from '../words.js';

/** The field that says the most, by preference. */
const HEADLINES = 'content decision issue rule command title body text summary message query'.split(
  ' ',
);

const LABELS: Readonly<Record<string, string>> = {
  rationale: 'Why',
  supersedes: 'Replaces',
  source: 'From',
  git_branch: 'Branch',
  git_commit: 'Commit',
  stdout_excerpt: 'Output',
  stderr_excerpt: 'Errors',
  result_summary: 'Result',
  arguments_redacted: 'Given',
  tool_name: 'Tool',
  path: 'File',
  valid_from: 'Holds from',
  valid_to: 'Holds until',
  expires_at: 'Holds until',
  invalid_at: 'Retired from',
  entity_name: 'About',
  quotes: 'Rests on',
  citation: 'In',
  taskId: 'Task',
  task_id: 'Task',
  goalTitle: 'Goal',
  tokens: 'Cost in tokens',
};

/** They mean something to Zaxy alone, or the panel says them in another way. */
const UNSAID = new Set(
  `record_id record_keys replaces_records conversation turn_index provisional observed_at role call_id
  sha256 file_hashes seqs targets closed received provisional_turns argument_keys session_id zaxy_sync
  lesson_id activity personal entered_via entity_type span asked_by found_in`.split(/\s+/),
);

function labelOf(name: string): string {
  const words = Object.hasOwn(LABELS, name) ? (LABELS[name] ?? name) : visible(spaced(name));
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function Value({ name, value }: { name: string; value: Json }): VNode {
  if (Array.isArray(value))
    return (
      <>
        {value.map((item) => (
          <div>
            <Value {...{ name }} value={item} />
          </div>
        ))}
      </>
    );
  if (typeof value === 'object' && value !== null) return <Fields fields={value} />;
  if (typeof value === 'boolean') return <>{value ? 'Yes' : 'No'}</>;
  const text = String(value);
  if (/^(?:valid_(?:from|to)|expires_at|invalid_at)$/.test(name)) return <>{moment(value ?? '')}</>;
  if (name === 'citation' && /e\d+|\/events\//.test(text)) return <Cite citation={text} />;
  if (name === 'source') return <>{clientInWords(text)}</>;
  if (name === 'occasion') return <>{occasionInWords(text)}</>;
  return name === 'path' || name === 'files' ? <a href={fileLink(text)}>{text}</a> : <>{text}</>;
}

function Fields({ fields, except }: { fields: JsonObject; except?: string }): VNode {
  const shown = Object.entries(fields).filter(
    ([name, value]) => name !== except && !UNSAID.has(name) && value !== null && value !== '',
  );
  return (
    <dl class="fields">
      {shown.map(([name, value]) => (
        <>
          <dt>{labelOf(name)}</dt>
          <dd>
            <Value {...{ name, value }} />
          </dd>
        </>
      ))}
    </dl>
  );
}

/** What an event says, in words. `children` come before its other fields, which may be long. */
export function Payload({
  payload,
  children,
}: {
  payload: JsonObject;
  children: ComponentChildren;
}): VNode {
  const headline = HEADLINES.find((name) => typeof payload[name] === 'string');
  const text = headline && (payload[headline] as string);
  return (
    <>
      {text && <p class={`headline ${text.length > 160 ? 'long' : ''}`}>{text}</p>}
      {children}
      <Fields fields={payload} except={headline} />
    </>
  );
}
