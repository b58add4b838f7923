const ms = (value) =>
  value >= 1000 ? `${(value / 1000).toFixed(1)} s` : `${value.toPrecision(value < 100 ? 2 : 3)} ms`;
const mb = (value) => `${Math.round(value)} MB`;

/** Each row: what is measured, the most its ratio may be, and the two figures on one backend. */
function targets({ facts, scales }, backend) {
  const at = (scale) => scales.find((each) => each.scale === scale);
  const [tenth, one, ten] = [0.1, 1, 10].map((scale) => at(scale)?.backends[backend]);
  const { append, query } = facts[backend];
  const rows = [
    [
      '`memory_append`, 10,000 facts, p50, against server-memory',
      0.1,
      append.zaxy.p50,
      append.peer.p50,
    ],
    [
      '`memory_query`, 10,000 facts, p50, against server-memory',
      0.25,
      query.zaxy.p50,
      query.peer.p50,
    ],
  ];
  if (one) {
    const bare = one.hooks.bare.p50;
    rows.push(
      [
        'Warm `memory_checkout`, p95, against a bare FTS5 query',
        0.5,
        one.warm.zaxy.p95,
        one.warm.fts5.p95,
      ],
      [
        "The same after another process's append, against warm",
        3,
        one.afterAppend.p95,
        one.warm.zaxy.p95,
      ],
      ['A recording hook, against `node -e 0`', 2, one.hooks.recording.p50, bare],
      ['A hook after an unknown error, against `node -e 0`', 2.5, one.hooks.failure.p50, bare],
      ['A start hook, against `node -e 0`', 8, one.hooks.start.p50, bare],
      ['A prompt hook, against `node -e 0`', 8, one.hooks.prompt.p50, bare],
      ['Cold `zaxy memory checkout`, against `node -e 0`', 8, one.cold.zaxy.p50, one.cold.bare.p50],
      ['Spawn to `tools/list`, against server-memory', 1, one.start.zaxy.p50, one.start.peer.p50],
      [
        'The same with a client for MCP 2026-07-28, which starts each server twice',
        1,
        one.start.modern.p50,
        one.start.probedPeer.p50,
      ],
      ["Import with indexing, against FTS5's build", 2, one.importMs, at(1).fts5BuildMs],
      ['Server memory, against 300 MB', 1, one.megabytes, 300, mb],
    );
  }
  // Not against the race above, whose syncs also wait for the peer's writes.
  if (tenth && ten) {
    rows.push([
      'Ten times the size: `memory_append`, against a tenth of the size',
      1.5,
      ten.append.p50,
      tenth.append.p50,
    ]);
  }
  if (one && ten) {
    rows.push(
      [
        'Ten times the size: spawn to `tools/list`, against server-memory',
        1,
        ten.start.zaxy.p50,
        ten.start.peer.p50,
      ],
      ['Ten times the size: warm checkout, p95', 12, ten.warm.zaxy.p95, one.warm.zaxy.p95],
      ['Ten times the size: cold checkout', 12, ten.cold.zaxy.p50, one.cold.zaxy.p50],
      ['Ten times the size: import', 12, ten.importMs, one.importMs],
      ['Ten times the size: verify', 12, ten.verifyMs, one.verifyMs],
      ['Ten times the size: server memory', 12, ten.megabytes, one.megabytes, mb],
    );
  }
  return rows;
}

export function toMarkdown(results) {
  const backends = Object.keys(results.facts);
  const columns = backends.map((backend) => targets(results, backend));
  const cell = ([, most, ours, theirs, unit = ms]) =>
    `${unit(ours)} / ${unit(theirs)} = ${(ours / theirs).toFixed(2)}${ours / theirs > most ? ' **missed**' : ''}`;
  const row = (cells) => `| ${cells.join(' | ')} |`;
  return [
    `${results.machine}. Corpus: ${results.corpus}.`,
    '',
    row(['Work', 'Ratio at most', ...backends]),
    row(['---', '---', ...backends.map(() => '---')]),
    ...columns[0].map(([work, most], at) =>
      row([work, most, ...columns.map((rows) => cell(rows[at]))]),
    ),
    '',
  ].join('\n');
}
