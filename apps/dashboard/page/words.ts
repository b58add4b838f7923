import { spaced } from './format.js';

const EVENTS: Readonly<Record<string, string>> = {
  'transcript.turn': 'turn',
  'transcript.undone': 'rollback',
  'command.completed': 'command',
  'file.edit.applied': 'edit',
  'tool.call.completed': 'tool call',
  'document.indexed': 'document',
  'git.committed': 'commit',
  'decision.made': 'decision',
  'rule.declared': 'rule',
  'user.preference_changed': 'preference',
  'goal.created': 'goal',
  'task.proposed': 'task',
  'task.completed': 'task done',
  'issue.diagnosed': 'diagnosis',
  'verification.recorded': 'check',
  'handoff.created': 'handoff',
  'note.added': 'note',
  'fact.imported': 'imported fact',
  'memory.invalidated': 'retirement',
  'memory.erased': 'erasure',
  'memory.withheld': 'made private',
  'memory.checkout.completed': 'memory read',
  'memory.bootstrap.shown': 'briefing',
  'session.genesis': 'set-up',
  'sync.named': 'shared',
  'sync.received': 'retirement',
  'hook.paired': 'turns matched',
  'hook.session_started': 'start',
  'hook.heartbeat': 'heartbeat',
  'hook.stop': 'reply ended',
  'session.ended': 'end',
};

/** A type of event or of fact. One that Zaxy does not know keeps its own words. */
export function kindInWords(type: string): string {
  return Object.hasOwn(EVENTS, type) ? (EVENTS[type] ?? type) : spaced(type).replaceAll('.', ' ');
}

const CLIENTS: Readonly<Record<string, string>> = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  'gemini-cli': 'Gemini CLI',
  copilot: 'Copilot CLI',
  'copilot-cli': 'Copilot CLI',
  opencode: 'OpenCode',
  openclaw: 'OpenClaw',
  chat: 'Imported chat',
};

export const clientInWords = (source: string): string =>
  Object.hasOwn(CLIENTS, source) ? (CLIENTS[source] ?? source) : source;

const OCCASIONS: Readonly<Record<string, string>> = {
  start: 'The briefing at the start',
  resume: 'The briefing on resuming',
  compact: 'The briefing after compaction',
  subagent: 'A subagent’s briefing',
  prompt: 'Recalled for this prompt',
  tool: 'Recalled after a tool call',
};

export const occasionInWords = (occasion: string): string =>
  Object.hasOwn(OCCASIONS, occasion) ? (OCCASIONS[occasion] ?? '') : 'Asked for';
