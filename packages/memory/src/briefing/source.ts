import type { Item } from '@zaxy/checkout';
import { lineOf, type FromProject, type LineContext } from '@zaxy/checkout/internal';
import type { EventLog } from '@zaxy/eventloom';
import { Reader } from '@zaxy/lessons';
import type { Ledger } from '@zaxy/projection';
import { currentBranch } from '@zaxy/workspace';
import type { Viewpoint } from '../base/disputes.js';
import { presentOf } from '../base/present.js';
import { placeOf } from '../context/cited.js';
import type { SessionContext } from '../context/context.js';
import { staleMarks } from '../history/file-hashes.js';
import type { Line } from './layout.js';
import { PersonalMemory } from './personal-memory.js';

/** What the parts of a briefing are read from. */
export interface Source extends LineContext {
  log: EventLog;
  reader: Reader;
  viewpoint: Viewpoint;
  /** Marks its items. */
  place: FromProject;
  personal: PersonalMemory;
}

export function sourceOf(context: SessionContext, ledger: Ledger): Source {
  const { log, services } = context;
  const { repository } = services.settings;
  const at = presentOf(ledger);
  return {
    log,
    reader: new Reader(log, ledger, at),
    viewpoint: context.trust.viewpoint(ledger, at),
    place: placeOf(context),
    personal: new PersonalMemory(context),
    branch: repository && currentBranch(repository),
    annotate: staleMarks(services),
  };
}

/** `text` must be inert already. */
export function itemLine(
  source: LineContext & Pick<Source, 'place'>,
  own: Item,
  text: string,
  above?: Item,
): Line {
  const item = { ...own, ...source.place };
  return { text: lineOf(item, text, source, above), shown: [{ item, text }] };
}
