import { messageOf, ZaxyError, type JsonObject } from '@zaxy/eventloom';
import { readTextFile } from '@zaxy/workspace';

export async function readToml(path: string): Promise<JsonObject> {
  const { parse } = await import('smol-toml');
  const text = readTextFile(path);
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' }) as JsonObject;
  } catch (cause) {
    // Its other lines quote the file, which may hold keys.
    const [reason] = messageOf(cause).split('\n');
    throw new ZaxyError('invalid_settings', `Cannot parse ${path}: ${reason ?? ''}`, {
      remediation: 'Fix the file.',
      cause,
    });
  }
}
