import { scratchDir } from '@zaxy/tools/testing';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Memory } from '../index.js';

const OTHERS = ['The backup runs nightly.', 'Icons are drawn in grey.', 'Merges need a review.'];

const turn = (content, at, more = {}) => ({
  type: 'transcript.turn',
  actor: 'dev',
  payload: { role: 'user', content, conversation: `c${at}`, ...more },
});

async function sessionWith(texts) {
  const settings = { PROJECTION_BACKEND: 'builtin' };
  const memory = new Memory({ cwd: scratchDir(), exactRoot: true, settings });
  onTestFinished(() => memory.close());
  const session = await memory.session();
  await session.appendAll(
    [...OTHERS, ...texts].map((text, at) => (text.type ? text : turn(text, at))),
  );
  return session;
}

const found = async (session, query, options) =>
  (await session.query(query, options)).items.map(({ content }) => content);
const verdict = async (session, query) => (await session.checkout(query)).quality.answerability;

describe('a word', () => {
  it.each([
    ['Häuser', 'Das Haus ist nicht versichert'],
    ['Wo sind die Lieferungen?', 'Eine Lieferung fehlt'],
    ['Bestellungen', 'Bestellung storniert'],
    ['Strasse', 'Die Straße fehlt im Formular'],
    ['Schluessel', 'Der Schlüssel liegt im Tresor'],
    ['Schlüssel', 'Der Schluessel liegt im Tresor'],
    ['Groesse', 'Die Größe ist begrenzt'],
    ['Nummer', 'Die Kundennummer ist nicht eindeutig'],
    ['Zahlungsanbieter', 'Der Anbieter für die Zahlung ist neu'],
    ['IŞIK', 'ışık sensörü bozuk'],
    ['istanbul', 'İSTANBUL sunucusu kapalı'],
    ['sunucu', 'Sunucuları yeniden başlattık'],
    ['Où sont les canaux ?', 'Le canal est fermé'],
    ['¿Dónde están los servidores?', 'Apagamos un servidor'],
    ['Dove sono le fatture?', 'Ho spedito una fattura'],
    ['configuração', 'Mudamos as configurações'],
    ['Waar zijn de betalingen?', 'Een betaling is mislukt'],
    ['ошибка', 'Мы исправили ошибки'],
    ['Gdzie jest baza?', 'Usunęliśmy bazę'],
    ['πληρωμή', 'Οι πληρωμές απέτυχαν'],
    ['elasticsaerch', 'Logs go to Elasticsearch'],
    ['rpometheus', 'Prometheus scrapes the gateway'],
    ['grafna', 'Grafana shows the latency'],
    ['promet', 'Prometheus scrapes the gateway'],
  ])('"%s" finds "%s"', async (query, text) => {
    expect(await found(await sessionWith([text]), query)).toEqual([text]);
  });

  it.each([
    ['staging', 'He was stating the obvious'],
    ['contract', 'The contrast is too low'],
    ['plan', 'The planet is drawn first'],
    ['mysql', 'Reports come from mssql'],
    ['openssh', 'We link against openssl'],
    ['tslint', 'We run eslint'],
    ['carpet', 'The carp swims'],
    ['firebase', 'Alarms fire from the base image'],
    ['sharding', 'We are sharing one runner'],
    ['order', 'We buy a licence'],
    ['job', 'Her career began early'],
  ])('"%s" is not taken for one in "%s"', async (query, text) => {
    expect(await found(await sessionWith([text]), query)).toEqual([]);
  });

  it('is still mended once the prompt with its slip is in memory', async () => {
    const session = await sessionWith(['Grafana shows the latency', 'open grafna']);
    expect(await found(session, 'grafna')).toContain('Grafana shows the latency');
  });

  it('is found in each of two sessions of one process', async () => {
    for (const text of ['Grafana shows the latency', 'Grafana shows the load'])
      expect(await found(await sessionWith([text]), 'grafna')).toEqual([text]);
  });
});

it.each([
  [
    'Kannst du mir sagen, was mit dem Drucker ist?',
    'Kannst du mir sagen, was mit dem Kalender ist?',
  ],
  ["Qu'est-ce que nous avons fait de la clé ?", "Qu'est-ce que nous avons fait de la page ?"],
  ['Что мы будем делать с этим сервером?', 'Что мы будем делать с этим отчётом?'],
  ['Perché non abbiamo ancora il contratto?', 'Perché non abbiamo ancora il manuale?'],
])('takes no function word of "%s" for an answer', async (query, text) => {
  expect(await verdict(await sessionWith([text]), query)).toBe('ask_user');
});

it('matches versions and addresses in order', async () => {
  const texts = ['Pinned to 3.2.1', 'Pinned to v1.2.3', 'Host 10.1.0.2', 'Host 10.2.0.1'];
  const session = await sessionWith(texts);
  expect((await found(session, '1.2.3'))[0]).toBe('Pinned to v1.2.3');
  expect((await found(session, '3.2'))[0]).toBe('Pinned to 3.2.1');
  expect((await found(session, '10.1.0.2'))[0]).toBe('Host 10.1.0.2');
  expect(await verdict(session, 'Host 10.0.1.2')).not.toBe('answer_from_memory');
});

it('keeps decisions on C, C++ and C# apart', async () => {
  const names = ['Use C', 'Use C++', 'Use C#'];
  const session = await sessionWith(
    names.map((decision) => ({ type: 'decision.made', actor: 'dev', payload: { decision } })),
  );
  for (const name of names) expect(await found(session, name.slice(4))).toEqual([name]);
});

it("counts and shows days in the user's time zone", async () => {
  vi.stubEnv('TZ', 'Asia/Tokyo');
  onTestFinished(() => vi.unstubAllEnvs());
  const days = { map: '2026-04-09T08:00', menu: '2026-04-10T08:00', form: '2026-04-11T08:00' };
  const session = await sessionWith(
    Object.entries(days).map(([part, time]) =>
      turn(`Polished the ${part}`, part, { observed_at: `${time}:00+09:00` }),
    ),
  );
  const now = '2026-04-11T23:00:00+09:00';
  expect((await found(session, 'What did I polish yesterday?', { now }))[0]).toContain('menu');
  expect((await found(session, 'What did I polish today?', { now }))[0]).toContain('form');
  expect((await session.checkout('menu')).prompt).toMatch(/2026-04-10[^]*menu/);
  expect((await session.query('menu')).items[0].valid_from).toMatch(/^2026-04-09T23:00/);
});
