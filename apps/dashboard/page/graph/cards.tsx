import type { ComponentChildren, CSSProperties, VNode } from 'preact';
import { counted, day, figure, hueOf, moment, shortCitation } from '../format.js';
import { go, linkTo } from '../route.js';
import { PREVIEW_ROWS, type Item, type Member } from './groups.js';
import type { Box } from './layout.js';
import { centreOn } from './places.js';
import { memberPhase, phaseOf, versionAt } from './time.js';
import { endingOf, labelOf, nounOf, pluralOf } from './words.js';

const MORE_ROWS = 50;
/** These have no event of their own, but stand for the events that lead to them. */
const OPENS_ITS_EDGE = ['command', 'request'];

export interface Shown {
  time: number;
  openSeq: number;
}

function frameOf({ x, y, width, height }: Box): CSSProperties {
  const [left, top] = [`${x - width / 2}px`, `${y - height / 2}px`];
  return { left, top, width: `${width}px`, height: `${height}px` };
}

function hueFor(type: string): string {
  return hueOf(type === 'conversation' || type === 'request' ? 'transcript' : type);
}

/**
 * The first click opens a panel or another drawing, so the second may land on anything. The browser
 * still counts it as a second click.
 */
function onSecondClick(act: () => void): void {
  const listener = (event: MouseEvent): void => {
    if (event.detail !== 2) return;
    event.preventDefault();
    event.stopPropagation();
    getSelection()?.removeAllRanges();
    act();
  };
  addEventListener('click', listener, { capture: true, once: true });
}

function NodeLink(
  props: Shown & {
    member: Member;
    class: string;
    style?: CSSProperties;
    children: ComponentChildren;
  },
): VNode {
  const { member, time, openSeq } = props;
  const { node } = member;
  const phase = memberPhase(member, time);
  const events = OPENS_ITS_EDGE.includes(node.entity_type) ? member.edges : node.versions;
  const opened = events.findLast((each) => phaseOf(each, time) !== 'future');
  const centre = centreOn(node.entity_id);
  return (
    <a
      class={`${props.class} ${phase}`}
      style={props.style}
      href={linkTo(opened ? { event: shortCitation(opened.citation) } : centre)}
      title={labelOf(node, versionAt(node, time)?.summary)}
      aria-current={events.some(({ seq }) => seq === openSeq)}
      inert={phase === 'future'}
      draggable={false}
      onClick={({ detail }) =>
        detail === 1 && onSecondClick(() => node.entity_type !== 'request' && go(centre))
      }
    >
      {props.children}
    </a>
  );
}

function isStale({ node }: Member, time: number): boolean {
  const newest = node.versions.at(-1);
  return Boolean(node.may_be_stale && newest && phaseOf(newest, time) === 'holding');
}

function Standing({ member, time }: { member: Member; time: number }): VNode | null {
  const version = versionAt(member.node, time);
  if (!version) {
    const { label, last_active: lastActive } = member.node;
    const when = lastActive ?? member.edges[0]?.valid_from;
    return label && when ? <small>{day(when)}</small> : null;
  }
  if (version.valid_to && phaseOf(version, time) === 'ended')
    return <small>{`${endingOf(version)} ${day(version.valid_to)}`}</small>;
  if (isStale(member, time))
    return <small class="stale">may be stale · {day(version.valid_from)}</small>;
  return <small>since {day(version.valid_from)}</small>;
}

export function Card(props: Shown & { member: Member; box: Box; isCentre: boolean }): VNode {
  const { member, box, isCentre, time, openSeq } = props;
  const { node, edges } = member;
  const { versions, entity_type: type } = node;
  const version = versionAt(node, time);
  const isMention = !version && !node.label;
  const uses = edges.filter((edge) => /^(?:ran|edited)$/.test(edge.type)).length;
  return (
    <NodeLink
      {...{ member, time, openSeq }}
      class={`card ${hueFor(type)} ${isMention ? 'mention' : ''} ${isCentre ? 'centre' : ''}`}
      style={frameOf(box)}
    >
      <span class="spread">
        <span class="type">{nounOf(type)}</span>
        {version && versions.length > 1 && (
          <small>{`${versions.indexOf(version) + 1} of ${versions.length}`}</small>
        )}
        {isMention && uses > 1 && <small>{counted(uses, type === 'file' ? 'edit' : 'run')}</small>}
      </span>
      <span class="label">{labelOf(node, version?.summary)}</span>
      <Standing {...{ member, time }} />
    </NodeLink>
  );
}

function Row({ member, time, openSeq }: Shown & { member: Member }): VNode {
  const { node, edges } = member;
  const first = edges[0]?.valid_from ?? '';
  return (
    <NodeLink {...{ member, time, openSeq }} class="member">
      <span class={`label ${node.entity_type === 'file' ? 'path' : ''}`}>
        <bdi>{labelOf(node, versionAt(node, time)?.summary)}</bdi>
      </span>
      {isStale(member, time) && <small class="stale">may be stale</small>}
      {edges.length > 1 && <small title={`First on ${moment(first)}`}>×{edges.length}</small>}
    </NodeLink>
  );
}

export function Group(
  props: Shown & { item: Item; box: Box; rows: number; onRows: (rows: number) => void },
): VNode {
  const { item, box, rows, onRows, time, openSeq } = props;
  const { members } = item;
  const type = members[0].node.entity_type;
  const begun = members.filter((member) => memberPhase(member, time) !== 'future').length;
  const name = `${figure(members.length)} ${pluralOf(type)}`;
  const hidden = members.length - rows;
  const more = hidden > MORE_ROWS ? `${MORE_ROWS} of ${figure(hidden)}` : hidden;
  return (
    <div
      class={`card group ${hueFor(type)} ${begun > 0 ? 'holding' : 'future'}`}
      style={frameOf(box)}
      role="group"
      aria-label={name}
    >
      <span class="spread">
        <b>{begun < members.length ? `${figure(begun)} of ${name}` : name}</b>
        {/* One button, so that it keeps the focus. */}
        <button
          type="button"
          aria-expanded={rows > PREVIEW_ROWS}
          onClick={() => onRows(rows > PREVIEW_ROWS ? PREVIEW_ROWS : rows + MORE_ROWS)}
        >
          {rows > PREVIEW_ROWS ? 'Show fewer' : `Show ${more} more`}
        </button>
      </span>
      {members.slice(0, rows).map((member) => (
        <Row key={member.node.entity_id} {...{ member, time, openSeq }} />
      ))}
      {rows > PREVIEW_ROWS && hidden > 0 && (
        <button type="button" onClick={() => onRows(rows + MORE_ROWS)}>
          Show {more} more
        </button>
      )}
    </div>
  );
}
