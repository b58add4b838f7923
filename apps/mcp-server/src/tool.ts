import { invalidRequest } from '@zaxy/eventloom';
import type { Session } from '@zaxy/memory';
import * as z from 'zod/mini';

/** What a tool does to memory, from which its annotations and its guards follow. */
export type Effect = 'read' | 'write' | 'destructive';

export interface ToolCall {
  session: Session;
  /** Adds a line to the reply, for a result whose shape has no room for warnings. */
  warn(message: string): void;
}

export interface Tool {
  name: string;
  description: string;
  effect: Effect;
  /** It destroys history, so a remote client cannot call it on a server with no admin token. */
  isIrreversible?: true;
  input: z.ZodMiniObject;
  /** Whether the call needs `MCP_ADMIN_TOKEN`, when that is set. */
  needsAdmin(args: Record<string, unknown>): boolean;
  run(call: ToolCall, args: Record<string, unknown>): Promise<unknown>;
}

interface ToolDefinition<Shape extends z.core.$ZodShape> extends Omit<
  Tool,
  'input' | 'needsAdmin' | 'run'
> {
  input: Shape;
  /** Whether all its calls need the admin token, or which do. Default: all, if it is destructive. */
  admin?: boolean | ((args: z.infer<z.ZodMiniObject<Shape>>) => boolean);
  run: (call: ToolCall, args: z.infer<z.ZodMiniObject<Shape>>) => Promise<unknown>;
}

export const text = z.optional(z.string());
export const count = z.optional(z.int());

export const flag = z.optional(z.boolean());

export function described<T extends z.ZodMiniType>(schema: T, description: string): T {
  const copy = schema.clone();
  z.globalRegistry.add(copy, { description });
  return copy;
}

/** Every tool also takes `session_id`. The server resolves that, and `global`, before it runs the tool. */
export function defineTool<Shape extends z.core.$ZodShape>(
  definition: ToolDefinition<Shape>,
): Tool {
  const { admin = definition.effect === 'destructive', input, ...rest } = definition;
  const adminToken = admin === true ? { admin_token: text } : {};
  return {
    ...rest,
    input: z.strictObject({ ...input, ...adminToken, session_id: text }),
    needsAdmin: typeof admin === 'function' ? admin : () => admin,
  };
}

type Property = Record<string, string | string[] | Record<string, string>>;

export type InputSchema = {
  type: 'object';
  properties: Record<string, Property>;
  required?: string[];
};

const KEYWORDS = ['type', 'description', 'enum', 'items'];

/** A flat JSON schema, without the bounds and keywords that cost tokens and teach nothing. */
export function inputSchemaOf({ input }: Tool): InputSchema {
  const schema = z.toJSONSchema(input) as InputSchema;
  const properties = Object.entries(schema.properties).map(([name, property]) => {
    const kept = Object.entries(property).filter(([keyword]) => KEYWORDS.includes(keyword));
    return [name, Object.fromEntries(kept)] as const;
  });
  return { type: 'object', properties: Object.fromEntries(properties), required: schema.required };
}

/** Some clients send objects and numbers as JSON text, and a missing value as null or "null". */
function mended(tool: Tool, args: Record<string, unknown>): Record<string, unknown> {
  const shape = tool.input.shape as Record<string, z.ZodMiniType | undefined>;
  const entries = Object.entries(args).flatMap(([name, value]): [string, unknown][] => {
    const field = Object.hasOwn(shape, name) ? shape[name] : undefined;
    if ((value === null || value === 'null') && field?.safeParse(undefined).success) return [];
    if (typeof value !== 'string' || !field || field.safeParse(value).success)
      return [[name, value]];
    try {
      return [[name, JSON.parse(value)]];
    } catch {
      // Validation reports it, with the argument's name.
      return [[name, value]];
    }
  });
  return Object.fromEntries(entries);
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const name = issue.path.join('.');
  if (issue.code === 'unrecognized_keys')
    return `unknown argument ${issue.keys.join(', ').slice(0, 200)}`;
  if (issue.code === 'invalid_value') return `${name} must be one of ${issue.values.join(', ')}`;
  if (issue.code !== 'invalid_type') return `${name} is out of range`;
  return `${name} must be given as ${issue.expected === 'record' ? 'object' : issue.expected}`;
}

export function parseArguments(tool: Tool, args: Record<string, unknown>): Record<string, unknown> {
  const parsed = tool.input.safeParse(mended(tool, args));
  if (parsed.success) return parsed.data;
  throw invalidRequest(
    `${tool.name}: ${parsed.error.issues.map(describeIssue).join('; ')}.`,
    `Its arguments are ${Object.keys(tool.input.shape).join(', ')}.`,
  );
}
