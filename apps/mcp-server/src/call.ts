import { isObject, toZaxyError, ZaxyError } from '@zaxy/eventloom';
import type { Memory, Session } from '@zaxy/memory';
import { assertAllowed, sessionOf, type Access } from './access.js';
import { parseArguments } from './tool.js';
import { TOOLS } from './tools/index.js';

export type Outcome = { tool: string; session?: string; warnings?: string[] } & (
  { result: unknown; error?: undefined } | { error: ZaxyError }
);

export type Reply = { isError?: true; content: { type: 'text'; text: string }[] };

export async function callTool(
  memory: Memory,
  access: Access,
  name: string,
  rawArguments: Record<string, unknown>,
): Promise<Outcome> {
  const call: { tool: string; session?: string } = { tool: name.slice(0, 80) };
  const warnings: string[] = [];
  let session: Session | undefined;
  const allWarnings = (): string[] => [...warnings, ...(session?.takeWarnings() ?? [])];
  try {
    const tool = TOOLS.find((each) => each.name === name);
    if (!tool) {
      throw new ZaxyError('unknown_tool', `There is no tool ${JSON.stringify(call.tool)}.`, {
        remediation: `Use one of ${TOOLS.map((each) => each.name).join(', ')}.`,
      });
    }
    const args = parseArguments(tool, rawArguments);
    assertAllowed(access, tool, args, memory.settings);
    session = await memory.session(sessionOf(access, args));
    if (args.global) session = await session.personal();
    call.session = session.id;
    const result = await tool.run({ session, warn: (warning) => warnings.push(warning) }, args);
    const hasItsOwn = isObject(result) && result.warnings !== undefined;
    return { ...call, result, warnings: hasItsOwn ? [] : allWarnings() };
  } catch (error) {
    return { ...call, error: toZaxyError(error), warnings: allWarnings() };
  }
}

/** A list has no field for warnings: they ride on its first item, or follow an empty one. */
function withWarnings(body: unknown, warnings: string[]): unknown[] {
  if (warnings.length === 0) return [body];
  if (!Array.isArray(body)) return [{ ...(body as object), warnings }];
  const [first, ...rest] = body as object[];
  return first ? [[{ ...first, warnings }, ...rest]] : [body, { warnings }];
}

export function toReply(outcome: Outcome, revise = (body: unknown) => body): Reply {
  const body = outcome.error ? { error: outcome.error.toJSON() } : outcome.result;
  const content = withWarnings(body, outcome.warnings ?? []).map((part) => ({
    type: 'text' as const,
    text: JSON.stringify(revise(part)),
  }));
  return outcome.error ? { isError: true, content } : { content };
}
