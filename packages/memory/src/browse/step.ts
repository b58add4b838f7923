import { formatCitation, formatTime, type LogEvent } from '@zaxy/eventloom';
import { textField, type Ledger, type Passage } from '@zaxy/projection';
import { clip } from '@zaxy/text';

/** A turn, or a piece of work, as a transcript shows it. */
export interface Step {
  kind:
    | 'user'
    | 'assistant'
    | 'plan'
    | 'report'
    | 'command'
    | 'edit'
    | 'commit'
    | 'tool'
    | 'fact'
    | 'other';
  citation: string;
  seq: number;
  at: string;
  /** A turn's speaker, a fact's type, or the one line that stands for a piece of work. */
  label: string;
  /** A turn's words, a command's output, or an edit's change. */
  text: string;
  is_cut: boolean;
  path?: string;
  failed?: true;
  may_be_stale?: true;
  /** `undone` if the user rolled it back. */
  ended?: 'undone' | 'retired';
  integrity_ok: boolean;
}

const [TEXT_CHARACTERS, LABEL_CHARACTERS] = [8000, 400];
const WORK: Readonly<Record<string, Step['kind']>> = {
  command_run: 'command',
  file_edit: 'edit',
  commit: 'commit',
};

function kindOf({ role, form }: Passage, entityType = ''): Step['kind'] {
  if (form === 'plan' || form === 'report') return form;
  if (role === 'tool') return WORK[entityType] ?? 'tool';
  return role === 'system' || role === 'document' ? 'other' : role;
}

/** The text of a piece of work is its headline, then a dash. A command may have dashes of its own. */
function parted({ payload }: LogEvent, { text }: Passage): [label: string, rest: string] {
  const dash = text.indexOf(' — ', textField(payload, 'command', 'path')?.length);
  return dash < 0 ? [text, ''] : [text.slice(0, dash), text.slice(dash + 3)];
}

/** None for an event that says nothing, or that a fuller record of the same thing has replaced. */
export function toStep(ledger: Ledger, event: LogEvent): Step[] {
  const { passage, fact, validFrom, validTo } = ledger.lifetime(event);
  const isUndone = ledger.isUndone(event.seq);
  if (!passage || (validTo === validFrom && !isUndone && passage.role !== 'fact')) return [];
  const kind = kindOf(passage, fact?.entity.type);
  const [label, text] =
    passage.role === 'tool' && kind !== 'commit'
      ? parted(event, passage)
      : [passage.speaker ?? fact?.entity.type ?? '', passage.text];
  const isRetired = validTo !== null && validTo <= Date.now();
  const hasFailed = fact?.properties.outcome === 'failed' || event.payload.status === 'error';
  return [
    {
      kind,
      citation: formatCitation(ledger.session, event),
      seq: event.seq,
      at: formatTime(validFrom),
      label: clip(label, LABEL_CHARACTERS),
      text: clip(text, TEXT_CHARACTERS),
      is_cut: text.length > TEXT_CHARACTERS || label.length > LABEL_CHARACTERS,
      ...(kind === 'edit' && { path: textField(event.payload, 'path') }),
      ...(hasFailed && { failed: true }),
      ...((isUndone || isRetired) && { ended: isUndone ? 'undone' : 'retired' }),
      integrity_ok: ledger.isIntact(event),
    },
  ];
}
