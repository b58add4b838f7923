import type { Item } from '@zaxy/checkout';
import { lineOf, type LineContext } from '@zaxy/checkout/internal';
import type { EventLog } from '@zaxy/eventloom';
import { Reader } from '@zaxy/lessons';
import type { Ledger } from '@zaxy/projection';
import { currentBranch } from '@zaxy/workspace';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import { staleMarks } from '../history/file-hashes.js';
import type { Line } from './layout.js';

/** What the parts of a briefing are read from. */
export interface Source extends LineContext {
  log: EventLog;
  reader: Reader;
}

export function sourceOf({ log, services }: SessionContext, ledger: Ledger): Source {
  const { repository } = services.settings;
  return {
    log,
    reader: new Reader(log, ledger, presentOf(ledger)),
    branch: repository && currentBranch(repository),
    annotate: staleMarks(services),
  };
}

/** `text` must be inert already. */
export function itemLine(source: LineContext, item: Item, text: string, above?: Item): Line {
  return { text: lineOf(item, text, source, above), shown: [{ item, text }] };
}
