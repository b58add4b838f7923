export interface NextCall {
  tool: string;
  arguments: Record<string, string>;
  reason: string;
}

export function checkoutCall(session: string, task: string | undefined): NextCall {
  return {
    tool: 'memory_checkout',
    arguments: { query: task ?? 'current goals, decisions and open tasks', session_id: session },
    reason: 'Recall what bears on the task before starting it.',
  };
}
