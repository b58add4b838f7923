import { RULES } from '@zaxy/projection';
import type { SessionContext } from '../context/context.js';
import { graphStatus, type GraphStatus } from '../graph/status.js';
import { checkoutCall, type NextCall } from '../recall/next-call.js';
import { sessionStatus, type SessionStatus } from './session-status.js';
import { usage, type Usage } from './usage.js';

export interface Capabilities {
  session_id: string;
  current_task: string | null;
  purpose: string;
  recommended_next_call: NextCall;
  tools: { name: string; use_when: string }[];
  event_types: string[];
  status: { eventloom: SessionStatus; graph: GraphStatus; hooks: Usage };
  prompt: string;
}

const TOOLS = [
  { name: 'memory_bootstrap', use_when: 'A conversation starts.' },
  {
    name: 'memory_checkout',
    use_when: 'Earlier work, decisions or preferences may bear on the task.',
  },
  { name: 'memory_append', use_when: 'Something was decided, finished, diagnosed or preferred.' },
  { name: 'memory_reflect', use_when: 'The user wants rules drawn from what they have said.' },
  { name: 'memory_invalidate', use_when: 'A fact is wrong and nothing replaces it.' },
  { name: 'memory_feedback', use_when: 'A cited item helped or misled.' },
];

export async function capabilities(
  context: SessionContext,
  currentTask?: string,
): Promise<Capabilities> {
  const [eventloom, graph] = [await sessionStatus(context), await graphStatus(context)];
  const hooks = await usage(context);
  const lines = [
    `Zaxy memory, session ${context.id}: ${eventloom.event_count} events, chain ${eventloom.integrity_ok ? 'intact' : 'BROKEN'}.`,
    `Backend: ${graph.backend}${graph.error ? `, unavailable (${graph.error.message})` : ''}.`,
    `Last capture: ${hooks.last_capture ?? 'never'}.`,
    ...hooks.warnings.map(({ message, fix }) => `Warning: ${message} ${fix}`),
    ...TOOLS.map(({ name, use_when: when }) => `- ${name}: ${when}`),
  ];
  return {
    session_id: context.id,
    current_task: currentTask ?? null,
    purpose: 'Durable, cited memory across conversations.',
    recommended_next_call: checkoutCall(context.id, currentTask),
    tools: TOOLS,
    event_types: ['transcript.turn', 'task.claimed', ...Object.keys(RULES)],
    status: { eventloom, graph, hooks },
    prompt: lines.join('\n'),
  };
}
