import { PERSONAL } from '@zaxy/eventloom';
import type { Conflict, ListedEvent, ReplicaStatus, Synced } from '@zaxy/memory';
import { shortened } from '../history-text.js';
import { counted, oneLine } from '../output.js';

/** In a question. `--dry-run` lists all. */
const MAX_LISTED = 30;

const eventLine = ({ citation, type, summary }: ListedEvent): string =>
  `  ${oneLine(`${shortened(citation)} ${type} ${summary}`)}`;

function listed(events: readonly ListedEvent[], most: number, how: string): string[] {
  const more = events.length - most;
  return [
    ...events.slice(-most).map(eventLine),
    ...(more > 0 ? [`  and ${more} earlier: ${how}`] : []),
  ];
}

function amounts({ outgoing: { records, withdrawals } }: Synced): string {
  const taken = withdrawals > 0 ? `, and the erasure of ${withdrawals}` : '';
  return counted(records, 'record') + taken;
}

function describeScope({ session_id: session, all, author, replicas }: Synced): string[] {
  if (session === PERSONAL)
    return ['This is your personal memory, so use a private repository. Later syncs do not ask.'];
  if (!all)
    return ['Later syncs send new facts and notes without asking. Conversations stay here.'];
  const others = [...new Set(replicas.map((each) => oneLine(each.author)))].filter(
    (name) => name !== author,
  );
  return [
    'With --all, every conversation, command and its output is sent, now and at each later sync.',
    `It is for your own machines, so use a private repository.${others.length > 0 ? ` OTHERS PUBLISH TO THIS ONE: ${others.join(', ')}.` : ''}`,
  ];
}

/** What would leave the machine. `command` is how the user calls sync for this memory and remote. */
export function describeOutgoing(result: Synced, command: string, most = MAX_LISTED): string[] {
  const { remote, author, all, outgoing, replicas, private_facts: withheld } = result;
  const isPersonal = result.session_id === PERSONAL;
  const email = replicas[0]?.email;
  const types = Object.entries(outgoing.types).map(([type, count]) => `${count} ${type}`);
  return [
    `This would send ${amounts(result)} to ${remote}, as ${author}${email ? ` <${email}>` : ''}${types.length > 0 ? `: ${types.join(', ')}` : ''}.`,
    ...listed(outgoing.events, most, `${command}${all && !isPersonal ? ' --all' : ''} --dry-run`),
    ...describeScope(result),
    'Anyone who can read that remote can read what is sent.',
    `${withheld > 0 ? `${counted(withheld, 'private fact')} will stay here. ` : ''}Keep a fact here with \`zaxy memory private <citation>\`.`,
  ];
}

function replicaLine({
  id,
  author,
  email,
  trust,
  all,
  records,
  waiting,
  refused,
}: ReplicaStatus): string {
  const relation = {
    self: 'this one',
    trusted: 'trusted',
    untrusted: 'not trusted',
    withdrawn: 'trust withdrawn',
  };
  const facts = [
    relation[trust],
    records === null ? 'not on the remote' : counted(records, 'record'),
    ...(waiting > 0 ? [`${waiting} to receive`] : []),
    ...(all ? ['shares everything'] : []),
    ...(refused ? ['REFUSED'] : []),
  ];
  return `  ${id}  ${oneLine(author)}${email ? ` <${oneLine(email)}>` : ''}: ${facts.join(', ')}`;
}

function conflictLines(conflicts: readonly Conflict[]): string[] {
  if (conflicts.length === 0) return [];
  const cited = conflicts[0]?.versions.map(({ citation }) => shortened(citation));
  return [
    ...conflicts.flatMap(({ versions }) => [
      'Conflict:',
      ...versions.map(
        ({ citation, author, entity_type: type, summary }) =>
          `  ${oneLine(`${shortened(citation)} ${author}, ${type}: ${summary}`)}`,
      ),
    ]),
    `To settle one, run \`zaxy memory invalidate\` on the version that loses, or append a new one with "supersedes": ${JSON.stringify(cited)}.`,
  ];
}

/** What waits for the user. */
export function describeMatters(result: Synced): string[] {
  const { conflicts, erasure_requests: requests, unaccepted_rules: rules } = result;
  return [
    ...conflictLines(conflicts),
    ...requests.flatMap((request) => [
      `${oneLine(request.author)} has erased this, and asks you to: \`zaxy memory forget ${shortened(request.citation)}\``,
      eventLine(request),
    ]),
    ...(rules.length > 0
      ? [
          'An agent recorded these rules without your words. Each stays here until you run `zaxy memory lessons accept <citation>`:',
          ...rules.map(eventLine),
        ]
      : []),
  ];
}

function nextSteps({ replicas, all }: Synced, command: string): string[] {
  const strangers = replicas.filter(({ trust, refused }) => trust === 'untrusted' && !refused);
  const sharesMore = !all && replicas.some((each) => each.trust === 'trusted' && each.all);
  return [
    ...(strangers.length > 0
      ? [
          `Nothing is taken from a replica until you trust it: \`${command} --trust <id>\`, or \`--trust all\`.`,
        ]
      : []),
    ...(sharesMore
      ? ['Conversations are taken only with --all, which is for your own machines.']
      : []),
  ];
}

export function describeStatus(result: Synced, command: string): string[] {
  const { remote, replicas, auto, agreed, all } = result;
  const scope = all ? 'everything' : 'facts and notes';
  return [
    `Remote ${remote}. ${agreed ? `It gets ${scope}` : 'You have not agreed to send it anything'}. Automatic sync is ${auto ? 'on' : 'off'}.`,
    ...replicas.map(replicaLine),
    `Waiting to be sent: ${amounts(result)}.`,
    ...describeMatters(result),
    ...nextSteps(result, command),
  ];
}

function describeReceipt({ received, erased }: Synced): string {
  return `received ${counted(received, 'record')}${erased > 0 ? `, and erased ${erased} here at their authors' word` : ''}`;
}

export function describeSynced(result: Synced, command: string): string[] {
  const sent = result.status === 'synced' ? amounts(result) : 'nothing';
  return [
    `${result.status === 'synced' ? 'Synced' : 'Not fully synced'} with ${result.remote}: sent ${sent}, ${describeReceipt(result)}.`,
    ...result.retired.map(({ author, citation, summary }) =>
      oneLine(`${author} retired ${shortened(citation)}: ${summary}`),
    ),
    ...result.replicas
      .filter(({ trust, refused }) => trust === 'untrusted' && !refused)
      .map(replicaLine),
    ...nextSteps(result, command),
    ...describeMatters(result),
  ];
}

export function refusals({ replicas }: Synced): string[] {
  return replicas.flatMap(({ id, author, refused }) =>
    refused ? `The replica ${id} (${oneLine(author)}) was refused. ${oneLine(refused)}` : [],
  );
}

/** For `init`. */
export function offerShared(replicas: number): string {
  if (replicas === 0) return '';
  return `  This project shares memory on origin (${counted(replicas, 'replica')}). Nothing was fetched: see who with \`zaxy sync --status\`, and get it with \`zaxy sync --trust all\`.`;
}
