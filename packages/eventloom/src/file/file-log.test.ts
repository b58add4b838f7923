import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { scratchDir, sharedPath } from '@zaxy/tools/testing';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { describeEventLog } from '../conformance/index.js';
import { FileLog, FileLogRepository, lockFile, setAsideFiles, verifyLog } from '../index.js';

const note = (text) => ({ type: 'note.taken', actor: 'a', payload: { text } });
const read = (log) => fs.readFileSync(log.location, 'utf8');
const built = JSON.stringify(new URL('../../dist/index.js', import.meta.url).href);

async function logOf(...texts) {
  const directory = join(scratchDir(), '.eventloom');
  const notices = [];
  const log = new FileLog(directory, 's', { onNotice: (notice) => notices.push(notice) });
  await log.append(texts.map(note));
  return { log, directory, notices };
}

function verifyText(text) {
  const directory = scratchDir();
  fs.writeFileSync(join(directory, 's.jsonl'), text);
  return verifyLog(new FileLog(directory, 's'));
}

describeEventLog('file', async () => {
  const directory = join(scratchDir(), '.eventloom');
  return () => new FileLogRepository(directory);
});

describe('the file', () => {
  it('is private and ignored by git', async () => {
    const { log, directory } = await logOf('a');
    expect(fs.readFileSync(join(directory, '.gitignore'), 'utf8')).toBe('*\n');
    if (process.platform === 'win32') return;
    expect(fs.statSync(directory).mode & 0o777).toBe(0o700);
    expect(fs.statSync(log.location).mode & 0o777).toBe(0o600);
  });

  it('sets a torn last line aside wherever it was cut, and goes on', async () => {
    const [first, second] = read((await logOf('a', 'é')).log).split('\n');
    for (let cut = 1; cut < second.length; cut += 17) {
      const { log, directory, notices } = await logOf('a');
      fs.writeFileSync(log.location, `${first}\n${second.slice(0, cut)}`);
      expect(await verifyLog(log)).toMatchObject({ ok: true, total_events: 1 });
      expect(await log.hasTornTail()).toBe(true);
      expect((await log.append([note('b')]))[0].seq).toBe(2);
      const [kept] = setAsideFiles(directory, 's');
      expect(fs.readFileSync(kept, 'utf8')).toBe(second.slice(0, cut));
      expect(notices).toEqual([expect.stringContaining(kept)]);
      expect(await verifyLog(log)).toMatchObject({ ok: true, total_events: 2 });
    }
  });

  it('reads and extends a log saved with a BOM, CRLF, blank lines and no last line ending', async () => {
    const { log, notices } = await logOf('a', 'b');
    fs.writeFileSync(log.location, `\ufeff${read(log).trimEnd().replace('\n', '\r\n \r\n')}`);
    await log.append([note('c')]);
    await log.erase({ actor: 'user', targets: [{ seq: 1 }] });
    expect(await verifyLog(log)).toMatchObject({ ok: true, total_events: 4 });
    expect(notices).toEqual([]);
  });

  it('reports damage further up and leaves it alone', async () => {
    const { log } = await logOf('a', 'b', 'c');
    const damaged = read(log).replace('{"seq":2', '{"se');
    fs.writeFileSync(log.location, damaged);
    await log.append([note('d')]);
    expect(read(log).startsWith(damaged)).toBe(true);
    expect(await verifyLog(log)).toMatchObject({ ok: false, broken_at_seq: 2 });

    fs.appendFileSync(log.location, 'one\ntwo\n');
    await expect(log.append([note('e')])).rejects.toMatchObject({ code: 'log_damaged' });
  });

  it('finishes an erasure that a crash interrupted', async () => {
    const { log, directory } = await logOf('the heron', 'b');
    const before = read(log);
    await log.erase({ actor: 'user', targets: [{ seq: 1 }] });
    const after = read(log);
    const cut = before.indexOf('heron');
    fs.writeFileSync(
      log.location,
      after.slice(0, cut) + before.slice(cut) + after.slice(before.length),
    );
    expect(read(log)).toContain('heron');
    await new FileLog(directory, 's').head();
    expect(read(log)).toBe(after);
    expect(await verifyText(after.slice(0, before.length))).toMatchObject({ broken_at_seq: 1 });
  });

  it('erases nothing when a target is not the event that was meant', async () => {
    const { log } = await logOf('a', 'b');
    const [first, second] = await log.get([{ seq: 1 }, { seq: 2 }]);
    const before = read(log);
    const targets = [first, { seq: 2, hash: first.hash }];
    await expect(log.erase({ actor: 'u', targets })).rejects.toMatchObject({
      code: 'log_diverged',
    });
    expect(read(log)).toBe(before);
    await log.erase({ actor: 'u', targets: [first, second] });
    expect(await verifyLog(log)).toMatchObject({ ok: true, erasures: [{ erased_seqs: [1, 2] }] });
  });

  it('never lets time run backwards', async () => {
    const times = [5000, 1000];
    const log = new FileLog(scratchDir(), 's', { clock: () => times.shift() });
    await log.append([note('a')]);
    expect((await log.append([note('b')]))[0].timestamp).toBe('1970-01-01T00:00:05Z');
  });

  it('is freed when the lock holder is killed', async () => {
    const { log } = await logOf('a');
    const script = `const { lockFile } = await import(${built});
      await lockFile(process.argv[1]); console.log('held'); setTimeout(() => {}, 60000);`;
    const holder = spawn(process.execPath, ['--input-type=module', '-e', script, log.location]);
    await once(holder.stdout, 'data');
    await expect(lockFile(log.location, 'exclusive', 30)).rejects.toMatchObject({
      code: 'lock_timeout',
    });
    holder.kill('SIGKILL');
    expect((await log.append([note('b')]))[0].seq).toBe(2);
  });

  it.skipIf(process.platform === 'win32')(
    'is left whole by a write that runs out of space',
    async () => {
      const { log, directory } = await logOf('a');
      const before = read(log);
      const script = `const { FileLog } = await import(${built}); process.on('SIGXFSZ', () => {});
      await new FileLog(process.argv[1], 's').append([{ type: 't', actor: 'a', payload: { t: 'x'.repeat(9000) } }])
        .catch((error) => console.log(error.code));`;
      const node = [process.execPath, '--input-type=module', '-e', script, directory];
      const child = spawn('sh', ['-c', 'ulimit -f 4; exec "$@"', 'sh', ...node]);
      expect(String(await once(child.stdout, 'data'))).toBe('write_failed\n');
      expect(read(log)).toBe(before);
    },
  );
});

describe('the hash chain', () => {
  it('holds for any JSON, and breaks at any changed payload', async () => {
    const payloads = fc.array(fc.dictionary(fc.string({ unit: 'binary' }), fc.jsonValue()), {
      minLength: 1,
    });
    const property = fc.asyncProperty(payloads, fc.nat(), async (values, pick) => {
      const log = new FileLog(scratchDir(), 's');
      await log.append(
        values.map((value) => ({ type: 't', actor: 'a', payload: { n: 5, value } })),
      );
      expect(await verifyLog(log)).toMatchObject({ ok: true, total_events: values.length });
      const lines = read(log).split('\n');
      const index = pick % values.length;
      lines[index] = lines[index].replace('"n":5', '"n":5.0');
      expect(await verifyText(lines.join('\n'))).toMatchObject({ broken_at_seq: index + 1 });
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

const samples = sharedPath('samples/logs');
const sampleLogs = samples
  ? fs.readdirSync(samples, { recursive: true }).filter((name) => name.endsWith('.jsonl'))
  : [];

describe.each(sampleLogs)('sample log %s', (name) => {
  const lines = fs.readFileSync(join(samples, name), 'utf8').trimEnd().split('\n');
  const verify = (changed) => verifyText(`${changed.join('\n')}\n`);

  it('verifies, also after Zaxy appends to it', async () => {
    const directory = scratchDir();
    fs.writeFileSync(join(directory, basename(name)), `${lines.join('\n')}\n`);
    const log = new FileLog(directory, basename(name, '.jsonl'));
    await log.append([note('ours')]);
    expect(await verifyLog(log)).toMatchObject({ ok: true, total_events: lines.length + 1 });
    expect((await log.get([{ seq: lines.length }]))[0].line).toBe(lines.at(-1));
  });

  it('fails with a changed, removed or reordered line', async () => {
    for (const [index, line] of lines.entries()) {
      const changed = lines.with(index, line.replace(/"payload": ?\{/, '$&"added":1,'));
      expect(await verify(changed)).toMatchObject({ ok: false, broken_at_seq: index + 1 });
      if (index === lines.length - 1) continue;
      const swapped = lines.toSpliced(index, 2, lines[index + 1], line);
      expect(await verify(swapped)).toMatchObject({ broken_at_seq: index + 1 });
      expect(await verify(lines.toSpliced(index, 1))).toMatchObject({ broken_at_seq: index + 1 });
    }
  });
});
