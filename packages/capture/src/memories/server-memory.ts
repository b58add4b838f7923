import type { EventDraft, JsonObject } from '@zaxy/eventloom';
import type { RecordFormat } from '../contract.js';
import { ListReader } from '../input/lists.js';
import { listOf, objectsOf, textOf } from '../input/values.js';
import { factDrafts, relationDrafts } from './fact.js';

const SOURCE = 'server-memory';

const isEntity = ({ entityType, observations }: JsonObject): boolean =>
  typeof entityType === 'string' && Array.isArray(observations);
const isRelation = ({ type, relationType }: JsonObject): boolean =>
  type === 'relation' && typeof relationType === 'string';

function readEntity({ name, entityType, observations }: JsonObject): EventDraft[] | string {
  const [subject, type] = [textOf(textOf(name)?.trim()), textOf(entityType)?.trim()];
  const said = observations ?? [];
  if (!subject) return 'name is missing';
  if (!Array.isArray(said) || !said.every((each) => typeof each === 'string'))
    return 'observations is not a list of texts';
  const title = type ? `${subject} (${type})` : subject;
  const texts = said.filter((each) => each.trim()).map((each) => `${title}: ${each.trim()}`);
  return (texts.length > 0 ? texts : [title]).flatMap((text) =>
    factDrafts(SOURCE, { text, subject }),
  );
}

function readRelation({ from, relationType, to }: JsonObject): EventDraft[] | string {
  const parts = [from, relationType, to].map((each) => textOf(each)?.trim());
  return relationDrafts(SOURCE, parts) ?? 'a relation needs from, to and relationType';
}

class GraphReader extends ListReader {
  read(record: JsonObject): EventDraft[] | string {
    const { type, entities, relations } = record;
    if (type === 'entity' || isEntity(record)) return readEntity(record);
    if (type === 'relation') return readRelation(record);
    if (!Array.isArray(entities)) return 'type is neither entity nor relation';
    return [
      ...this.readEach('entity', entities, readEntity),
      ...this.readEach('relation', listOf(relations), readRelation),
    ];
  }
}

/** The file of `@modelcontextprotocol/server-memory`, or what its `read_graph` returns. */
export const serverMemoryFormat: RecordFormat = {
  name: SOURCE,
  recognises: (record) =>
    isEntity(record) || isRelation(record) || objectsOf(record.entities).some(isEntity),
  reader: () => new GraphReader(),
};
