import type { Belief, Beliefs } from '@zaxy/memory/internal';
import type { ComponentChildren, VNode } from 'preact';
import { day, figure, seqOf, shortCitation } from '../format.js';
import { conversationLink } from '../links.js';
import { More } from '../more.js';
import { Badge, Cite, Kind, Notice } from '../parts.js';
import { ZaxyCommand } from '../reaching.js';

const SOURCES: Record<Belief['source'], string> = {
  user: 'from the user',
  quoted: 'in the user’s words',
  agent: 'recorded by an agent',
};

export function Group(props: {
  title: string;
  total: number;
  empty: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  const { title, total, empty, children } = props;
  return (
    <section class="pane group" aria-label={title}>
      <h2>
        {title} <span class="count">{figure(total)}</span>
      </h2>
      {total === 0 ? <div class="empty muted">{empty}</div> : children}
    </section>
  );
}

/** The commands that change an item, folded until they are wanted. */
export function Actions({ commands }: { commands: [purpose: string, words: string][] }): VNode {
  return (
    <details class="actions">
      <summary>Change</summary>
      {commands.map(([purpose, words]) => (
        <p>
          <small>{purpose}</small>
          <ZaxyCommand text={`zaxy ${words}`} />
        </p>
      ))}
    </details>
  );
}

function actionsFor({ citation, type, source, origin }: Belief): [string, string][] {
  const cited = `'${shortCitation(citation)}'`;
  const isUnaccepted = type === 'rule' && source === 'agent' && !origin;
  return [
    ...(isUnaccepted
      ? [['Make it your own', `memory lessons accept ${cited}`] as [string, string]]
      : []),
    ['Retire it, and keep its history', `memory invalidate ${cited}`],
    ['Erase it', `memory forget ${cited}`],
  ];
}

function Item({ belief, usualType }: { belief: Belief; usualType: string }): VNode {
  const { citation, type, text, detail, since, source, origin, conflict, conversation } = belief;
  const author = conflict?.author ?? origin?.author;
  return (
    <li>
      <p class="clamp">
        {type !== usualType && <Kind type={type} />} {text}
        {detail && <span class="details"> — {detail}</span>}
      </p>
      <div class="meta">
        {conflict && (
          <Badge tone="bad">{`In conflict with ${conflict.with.map((each) => `${each.author}’s`).join(' and ')}`}</Badge>
        )}
        {belief.may_be_stale && <Badge tone="warn">May be stale: its file changed</Badge>}
        {belief.private && <Badge tone="plain">Private</Badge>}
        {author && <b>{author}</b>}
        {(!author || source === 'agent') && <span>{SOURCES[source]}</span>}
        <time>{day(since)}</time>
        {conversation && (
          <a href={conversationLink(conversation, seqOf(shortCitation(citation)))}>conversation</a>
        )}
        <Cite citation={citation} />
        <Actions commands={actionsFor(belief)} />
      </div>
    </li>
  );
}

interface FactsProps {
  title: string;
  usualType: string;
  group: Beliefs['rules'];
  limit: number;
  empty: ComponentChildren;
  onMore: (limit: number) => void;
}

export function Facts({ title, usualType, group, limit, empty, onMore }: FactsProps): VNode {
  // Versions in conflict stay together.
  const items = group.items.filter(({ conflict }, at) => at < limit || conflict);
  return (
    <Group {...{ title, empty }} total={group.total}>
      <ul class="beliefs">
        {items.map((belief) => (
          <Item key={belief.citation} {...{ belief, usualType }} />
        ))}
      </ul>
      {group.broken > 0 && (
        <Notice
          tone="bad"
          text={`Seal broken: ${group.broken} changed after being recorded, and no agent is given that. \`zaxy verify\` says where.`}
        />
      )}
      <More
        shown={items.length + group.broken}
        total={group.total}
        onMore={onMore}
        otherwise="Timeline has all."
      />
    </Group>
  );
}
