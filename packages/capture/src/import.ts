import { chatFormat } from './chat/format.js';
import { messagesFormat } from './chat/messages.js';
import { chatGptFormat } from './chatgpt/export.js';
import { claudeAiFormat } from './claude-ai/export.js';
import type { ImportItem, ImportSource, RecordFormat, RecordReader } from './contract.js';
import { DOCUMENT, readDocument } from './document/document.js';
import { Project, type CaptureOptions } from './events/project.js';
import { firstAnswer, readRecord, TRANSCRIPT_FORMATS } from './formats.js';
import { utf8Chunks } from './input/bytes.js';
import { ListReader } from './input/lists.js';
import { rawRecords } from './input/records.js';
import { otherKind } from './input/unreadable.js';
import { mem0Format } from './memories/mem0.js';
import { serverMemoryFormat } from './memories/server-memory.js';
import { CLIENTS } from './registry/clients.js';

/** The plain format comes last: other formats have records that look like its own. */
const RECORD_FORMATS: readonly RecordFormat[] = [
  ...TRANSCRIPT_FORMATS,
  chatGptFormat,
  claudeAiFormat,
  serverMemoryFormat,
  mem0Format,
  messagesFormat,
  chatFormat,
];

const RECORD_FILE = /\.(?:jsonl|ndjson|json)(?:\.zst|\.gz)?$/i;
const DOCUMENT_FILE = /\.(?:md|markdown|mdx|mdc|txt|text|rst|adoc)(?:\.gz)?$/i;

export const isRecordFile = (fileName: string): boolean => RECORD_FILE.test(fileName);

export function isImportable(fileName: string): boolean {
  return isRecordFile(fileName) || DOCUMENT_FILE.test(fileName);
}

async function* recordItems(source: ImportSource, reader: RecordReader): AsyncIterable<ImportItem> {
  for await (const batch of rawRecords(utf8Chunks(source))) {
    for (const record of batch) {
      for (const item of readRecord(reader, record)) yield item;
      for (const reason of reader instanceof ListReader ? reader.takeProblems() : [])
        yield { kind: 'problem', line: record.line, reason };
    }
  }
}

async function* documentItems(source: ImportSource): AsyncIterable<ImportItem> {
  yield* await readDocument(source);
}

function whatToGive(name: string): string {
  if (/\.(?:zip|tar|tar\.gz|tgz)$/i.test(name)) return 'Unpack the archive and import its files.';
  if (/\.(?:db|sqlite)$/i.test(name))
    return "`zaxy init --import` takes this project's conversations from a client's database.";
  const agents = CLIENTS.filter(({ transcripts }) => transcripts).map(({ title }) => title);
  return (
    `Give an agent's transcript (${agents.join(', ')}), a ChatGPT or claude.ai export, ` +
    'the memories of server-memory or mem0, a .md or .txt document, ' +
    'or JSON Lines such as {"role": "user", "content": "Hello"}.'
  );
}

/** Detects the format. Throws `unreadable_file` when it is none that Zaxy reads. */
export async function openImport(
  source: ImportSource,
  options: CaptureOptions = {},
): Promise<{ format: string; items: AsyncIterable<ImportItem> }> {
  const { name } = source;
  const project = new Project(options);
  // Its conversations are the same ones once it is unpacked.
  const unpacked = name.replace(/\.gz$/i, '');
  if (project.ignores(name) || project.ignores(unpacked)) {
    throw otherKind(name, 'is an ignored path', 'To import it, add a "!" pattern that names it.');
  }
  if (DOCUMENT_FILE.test(name)) return { format: DOCUMENT, items: documentItems(source) };

  let objects = 0;
  const found = await firstAnswer(rawRecords(utf8Chunks(source)), (record) => {
    if (Object.keys(record).length > 0) objects++;
    return RECORD_FORMATS.find((format) => format.recognises(record));
  });
  if (found === undefined && objects === 0 && isRecordFile(name))
    throw otherKind(
      name,
      'holds no valid JSON object',
      'Check its syntax: look for a trailing comma, or an end that was cut off.',
    );
  if (found === undefined)
    throw otherKind(name, 'is in no format that Zaxy can import', whatToGive(name));
  const format = found ?? chatFormat;
  const reader = format.reader({ fileName: unpacked, modifiedAt: source.modifiedAt, project });
  return { format: format.name, items: recordItems(source, reader) };
}
