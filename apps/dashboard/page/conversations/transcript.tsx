import type { Entry, Step, Transcript as Found } from '@zaxy/memory/internal';
import type { VNode } from 'preact';
import { useApi } from '../api.js';
import { counted } from '../format.js';
import { fileLink, placeLink } from '../links.js';
import { Problem } from '../parts.js';
import { ZaxyCommand } from '../reaching.js';
import { linkTo, type Route } from '../route.js';
import { Facts } from './facts.js';
import { useReadingPlace } from './reading-place.js';
import { isWork, Told, Turn, Work } from './steps.js';

function folded(entries: readonly Entry[]): (Entry | Step[])[] {
  const blocks: (Entry | Step[])[] = [];
  for (const entry of entries) {
    const last = blocks.at(-1);
    if (!isWork(entry)) blocks.push(entry);
    else if (Array.isArray(last)) last.push(entry);
    else blocks.push([entry]);
  }
  return blocks;
}

function Heading({ conversation }: Found): VNode {
  const { id, title, prompts, tool_calls: calls, files } = conversation;
  const forget = `memory forget --conversation '${id.replaceAll("'", "'\\''")}'`;
  return (
    <div class="heading">
      <h2>{title}</h2>
      <div class="meta">
        <Facts conversation={conversation} />
        <span>{`${counted(prompts, 'prompt')}, ${counted(calls, 'tool call')}`}</span>
        <a href={placeLink({ view: 'graph', conversation: id })}>Show in the graph</a>
        <details class="actions">
          <summary>Erase</summary>
          <ZaxyCommand text={`zaxy ${forget}`} />
        </details>
      </div>
      {files.length > 0 && (
        <details class="edited" open={files.length <= 6}>
          <summary>{counted(files.length, 'file')} edited</summary>
          {files.map((path) => (
            <a class="mono" href={fileLink(path)}>
              {path}
            </a>
          ))}
        </details>
      )}
    </div>
  );
}

function Pages({ page, pages }: Found): VNode | null {
  if (pages === 1) return null;
  const to = (other: number, label: string): VNode | false =>
    other >= 1 &&
    other <= pages && (
      <a class="button" href={linkTo({ page: String(other), at: undefined })}>
        {label}
      </a>
    );
  return (
    <nav class="more muted" aria-label="Parts">
      {to(page - 1, 'Earlier')}
      {`Part ${page} of ${pages}`}
      {to(page + 1, 'Later')}
    </nav>
  );
}

export function Transcript({ route, revision }: { route: Route; revision: string }): VNode {
  const { conversation: id, page, at: wanted } = route;
  const { data, error, pending } = useApi('conversation', { id, page, at_seq: wanted }, revision);
  const at = wanted === undefined ? undefined : Number(wanted);
  useReadingPlace(!pending, page ?? '', wanted);
  if (!data) return <Problem error={error} />;
  return (
    <div class="transcript">
      <Heading {...data} />
      <Pages {...data} />
      {folded(data.entries).map((block) => {
        if (Array.isArray(block)) return <Work key={block[0]?.seq} steps={block} at={at} />;
        return block.kind === 'memory' ? (
          <Told key={block.seq} told={block} at={at} />
        ) : (
          <Turn key={block.seq} step={block} at={at} />
        );
      })}
      <Pages {...data} />
    </div>
  );
}
