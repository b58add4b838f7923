import { expect, it } from 'vitest';
import { read } from '../../test/read.js';

const node = (parent, role, text, extra) => ({
  parent,
  message: { author: { role }, content: { parts: [{ asset_pointer: 'image' }, text] }, ...extra },
});

it('reads the branch of a ChatGPT conversation that was on screen', async () => {
  const mapping = {
    root: { parent: 'kept', message: null },
    hidden: node('root', 'user', 'x', { metadata: { is_visually_hidden_from_conversation: true } }),
    ask: node('hidden', 'user', 'Which port?', { create_time: 1773480600.5 }),
    search: node('ask', 'assistant', 'query', { recipient: 'web' }),
    result: node('search', 'tool', 'page'),
    kept: node('result', 'assistant', '8080\uE200cite\uE202turn0\uE201'),
    retried: node('ask', 'assistant', '80'),
  };
  const talk = { id: 'c1', create_time: 1773480000, current_node: 'kept', mapping };
  const { format, events, problems } = await read(JSON.stringify([talk, { id: 'c2' }]));
  expect(format).toBe('chatgpt');
  expect(events).toMatchObject([
    { role: 'user', content: 'Which port?', observed_at: '2026-03-14T09:30:00.500Z' },
    { role: 'assistant', content: '8080', turn_index: 1, record_id: 'chatgpt:c1#kept' },
  ]);
  expect(problems).toHaveLength(1);
});

const span = (...fields) => `\uE200${fields.join('\uE202')}\uE201`;

/** Each message is a role, a text and perhaps more fields. */
async function eventsOf(...messages) {
  const nodes = messages.map((each, at) => [`n${at}`, node(`n${at - 1}`, ...each)]);
  const talk = { id: 'c', current_node: nodes.at(-1)[0], mapping: Object.fromEntries(nodes) };
  return (await read(JSON.stringify([talk]))).events;
}

it.each([
  [span('entity', '["company","Adyen","payment provider"]'), 'Adyen'],
  [span('entity', '["city", "K\\u00f6ln", 0]'), 'Köln'],
  [span('entity', '["film","Up","cut off'), 'Up'],
  [span('entity', 'Adyen'), 'Adyen'],
  [span('url', 'Stripe', 'https://stripe.example'), 'Stripe (https://stripe.example)'],
  [span('url', '[2026] report', 'turn0search1'), '[2026] report'],
  [span('video', 'The talk', 'turn0youtube2'), 'The talk'],
  [span('product_entity', '["turn0product1","Kettle"]'), 'Kettle'],
  [
    span('products', '{"selections":[["turn0product1","Pot"],["turn0product2","Pan"]]}'),
    'Pot, Pan',
  ],
  [span('cite', 'turn0search1', 'turn0news2'), ''],
  [span('filecite', 'turn0file0', 'L1-L4'), ''],
  [span('genui', '{"math_block_widget_v2":{"content":"E=mc^2"}}'), 'E=mc^2'],
  [span('genui', '{"weather_widget":{"content":"Oslo"}}'), ''],
  [span('filenavlist', '4:0', 'The plan'), ''],
  [span('navlist', 'More', 'turn0news1'), ''],
  [span('image_group', `{"query":["${'x '.repeat(900)}"]}`), ''],
  [span('unheard_of', 'turn1thing3'), ''],
  ['\uE203sure\uE204【4:0†source】', 'sure'],
  ['【重要】', '【重要】'],
  ['\uE200cite\uE202turn0sea', ''],
])('reads the span %j as the page showed it', async (marked, shown) => {
  expect(await eventsOf(['assistant', `See ${marked}.`])).toMatchObject([
    { content: `See ${shown}.` },
  ]);
});

it('replaces an earlier copy of a reply only if that lacked words', async () => {
  const events = await eventsOf(
    ['assistant', `Yes${span('cite', 'turn0search1')}`],
    ['assistant', 'Weighing it up', { channel: 'analysis' }],
    ['assistant', span('entity', '["company","Adyen"]')],
  );
  expect(events.map((event) => [event.record_id, event.replaces_records])).toEqual([
    ['chatgpt:c#n0', undefined],
    ['chatgpt:c#n2#shown', ['chatgpt:c#n2']],
  ]);
});

const call = (verb, input) => [
  'assistant',
  JSON.stringify(input),
  { recipient: `canmore.${verb}_textdoc` },
];
const create = (name, content) => call('create', { name, type: 'document', content });
const update = (pattern, replacement, multiple) =>
  call('update', { updates: [{ pattern, replacement, multiple }] });
const done = (textdoc_id) => [
  'tool',
  'Successfully saved',
  { metadata: { canvas: { textdoc_id } } },
];

it('keeps each version of each canvas, and no edit that failed', async () => {
  const events = await eventsOf(
    create('Plan', 'Ship in May.'),
    done('plan'),
    create('Menu', 'Soup.'),
    done('menu'),
    update('May', 'never'),
    ['tool', 'Failed with error. First fix the error and then retry the edit.'],
    update('May', 'June'),
    done('plan'),
    call('comment', { comments: [{ pattern: 'June', comment: 'Late' }] }),
    ['assistant', 'Done.'],
  );
  expect(events).toMatchObject([
    { role: 'assistant', content: 'Plan\n\nShip in May.', version: 1 },
    { content: 'Menu\n\nSoup.', version: 1 },
    { content: 'Plan\n\nShip in June.', version: 2, replaces_records: ['chatgpt:c#n0'] },
    { content: 'Done.', turn_index: 0 },
  ]);
});

it.each([
  ['.*', 'print("a\\n")', true, 'print("a\\n")'],
  ['one.*two', 'all', false, 'all one'],
  ['one', '$1 $&', true, '$1 $&\ntwo $1 $&'],
  ['(?i)(ONE)\\n(?P<n>two)', '\\g<n>\\n\\g<1>0 \\1', false, 'two\none0 one one'],
  ['one\\Z', 'end', true, 'one\ntwo end'],
  ['three', 'Unplaced', false, 'one\ntwo one\n\nUnplaced'],
  ['(?#only Python', 'Unplaced', false, 'one\ntwo one\n\nUnplaced'],
])('edits a canvas with the pattern %s', async (pattern, replacement, multiple, expected) => {
  const events = await eventsOf(
    create('T', 'one\ntwo one'),
    update(pattern, replacement, multiple),
  );
  expect(events.at(-1).content).toBe(`T\n\n${expected}`);
});

it.each([
  ['Lead: José', 'Lead: \\w+', 'X'],
  ['Срок: завтра.', '\\bза[\\w\\-]+', 'Срок: X.'],
  ['café fé', '\\bfé', 'café X'],
  ['port 80\nport 80\n', 'port 80$', 'port 80\nX'],
  ['a {b} #1 ] c\\w', '{b} \\#1\\ ] c\\\\w', 'a X'],
  ['aaa', 'a{2}', 'Xa'],
])('edits %j by %s as Python does', async (text, pattern, expected) => {
  const events = await eventsOf(create('T', text), update(pattern, 'X'));
  expect(events.at(-1).content.trimEnd()).toBe(`T\n\n${expected}`);
});

it('gives up on a pattern that would never finish, and keeps its text', async () => {
  const events = await eventsOf(create('T', 'a '.repeat(60)), update('(a? ?)*b', 'Kept'));
  expect(events.at(-1).content).toMatch(/a \n\nKept$/);
});
