import { inspect } from 'node:util';
import { expect, it } from 'vitest';
import { readSettings } from './settings.js';

const read = (settings) => readSettings({ setting: (name) => settings[name] });

it('takes an empty setting for an unset one', () => {
  expect(read({ NEO4J_URI: '', NEO4J_TRUST_ALL: '', NEO4J_DATABASE: '' })).toEqual({
    uri: 'bolt://localhost:7687',
    user: 'neo4j',
    tls: {},
  });
});

it("reads Aura's name for the user, unless Zaxy's own is set", () => {
  expect(read({ NEO4J_USERNAME: '1a2b3c4d', NEO4J_USER: '' }).user).toBe('1a2b3c4d');
  expect(read({ NEO4J_USERNAME: '1a2b3c4d', NEO4J_USER: 'zaxy' }).user).toBe('zaxy');
});

it('keeps a scheme that asks for TLS, and prefers a CA to trusting all', () => {
  const NEO4J_URI = 'neo4j+s://graph.example';
  expect(read({ NEO4J_URI })).toMatchObject({ uri: NEO4J_URI });
  expect(
    read({ NEO4J_URI, NEO4J_CA_CERT: import.meta.filename, NEO4J_TRUST_ALL: '1' }),
  ).toMatchObject({
    uri: 'neo4j://graph.example',
    tls: { encrypted: true, trust: 'TRUST_CUSTOM_CA_SIGNED_CERTIFICATES' },
  });
});

it.each([
  { NEO4J_URI: 'bolt://neo4j:hunter22@graph.example' },
  { NEO4J_URI: 'bolt://neo4j:hunter22/@graph.example' },
  { NEO4J_URI: 'http://graph.example:7474' },
  { NEO4J_URI: 'graph.example' },
  { NEO4J_TRUST_ALL: 'perhaps' },
  { NEO4J_CA_CERT: `${import.meta.filename}.absent` },
])('refuses %j, naming the setting and no password', (settings) => {
  let error;
  try {
    read(settings);
  } catch (thrown) {
    error = thrown;
  }
  expect(error.code).toBe('invalid_settings');
  expect(`${error.message} ${error.remediation}`).toContain(Object.keys(settings)[0]);
  expect(inspect(error)).not.toContain('hunter22');
});
