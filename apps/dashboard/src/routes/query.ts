import { invalidRequest } from '@zaxy/eventloom';

export class Query {
  constructor(private readonly values: URLSearchParams) {}

  text(name: string): string | undefined {
    const value = this.values.get(name);
    return value?.trim() ? value : undefined;
  }

  required(name: string): string {
    const value = this.text(name);
    if (value !== undefined) return value;
    throw invalidRequest(`${name} is missing.`, `Add ${name} to the address.`);
  }

  count(name: string, most = Number.MAX_SAFE_INTEGER): number | undefined {
    const value = this.text(name);
    if (value === undefined) return undefined;
    if (/^\d+$/.test(value) && Number(value) <= most) return Number(value);
    throw invalidRequest(`${name} must be a whole number up to ${most}.`, `Correct ${name}.`);
  }
}
