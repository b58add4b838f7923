import { invalidRequest } from '@zaxy/eventloom';
import { parse } from 'dotenv';

function lineOf(name: string): RegExp {
  return new RegExp(`^([ \\t]*(?:export[ \\t]+)?)${name}[ \\t]*=.*(\\r\\n|\\n|\\r|$)`, 'gm');
}

function assignment(name: string, value: string): string {
  const quotes = /^[\w@%+:,./=-]*$/.test(value) ? [''] : ["'", '"', '`'];
  const line = quotes
    .map((quote) => `${name}=${quote}${value}${quote}`)
    .find((each) => parse(each)[name] === value);
  if (line) return line;
  throw invalidRequest(`${name} cannot be written to a file.`, 'Set it in the environment.');
}

/** Whether an edit left every other setting as it was. A match may be inside another's value. */
function keepsOthers(before: string, after: string, name: string): boolean {
  const others = (text: string): string => JSON.stringify({ ...parse(text), [name]: undefined });
  return others(before) === others(after);
}

/** Sets values in the text of a `.env` file, and leaves every other line as it is. */
export function withSettings(text: string, values: Readonly<Record<string, string>>): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  return Object.entries(values).reduce((before, [name, value]) => {
    if (parse(before)[name] === value) return before;
    const line = assignment(name, value);
    const after = before.replace(lineOf(name), (_, lead: string, end: string) => lead + line + end);
    if (parse(after)[name] === value && keepsOthers(before, after, name)) return after;
    return `${before}${/(?:^|[\r\n])$/.test(before) ? '' : newline}${line}${newline}`;
  }, text);
}

export function withoutSettings(text: string, names: readonly string[]): string {
  return names.reduce((before, name) => {
    const after = before.replace(lineOf(name), '');
    return keepsOthers(before, after, name) ? after : before;
  }, text);
}
