import { describe, expect, it } from 'vitest';
import { maskSecrets, prepareDraft } from './index.js';

const body = 'A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8';
const prepare = (payload) => prepareDraft({ type: 't', actor: 'a', payload });

describe('maskSecrets', () => {
  it.each([
    ['use «sk-ant-api03-BODY» for tests'],
    ['push with «ghp_BODY».'],
    ['id «AKIA0123456789ABCDEF», region eu'],
    ['jwt «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.BODY» expired'],
    ['postgres://app:«p@ss:w0rd»@db.example.com:5432/shop'],
    ['redis://:«opensesame»@localhost'],
    ['curl -H "Authorization: Bearer «BODY»" -u admin:«letmein» localhost'],
    ['export DB_PASSWORD=«swordfish» && run'],
    ['AWS_SECRET_ACCESS_KEY=«wJal/rXUt+BODY»\nREGION=eu'],
    ['{"apiKey": "«plain words»", "max_tokens": 5}'],
    ['client_secret: «BODY»'],
    ['password: «swordfish»'],
    ['GET /x?access_token=«BODY»&page=2&password=«abc»'],
    ['mysql --password «hunter2» shop'],
    ['My password is «hunter2». Please remember the rest.'],
    ['the password for the staging database is "«correct horse»", ok'],
    ['my api key is «BODY», thanks'],
    ['key:\n«-----BEGIN RSA PRIVATE KEY-----\nBODY\nBODY\n-----END RSA PRIVATE KEY-----»\nend'],
    ['«-----BEGIN PRIVATE KEY-----\nBODY» and it was cut'],
  ])('masks only the secret in %s', (marked) => {
    const masked = marked.replace(/«[^»]*»/g, '[REDACTED]');
    expect(maskSecrets(marked.replace(/[«»]/g, '').replaceAll('BODY', body))).toBe(masked);
    expect(maskSecrets(masked)).toBe(masked);
  });

  it.each([
    'commit 3bc471af9d2e4c5b8a7f6e5d4c3b2a1908f7e6d5',
    'id 4c2ddfdc-b619-4525-8d03-1950fb1b0257',
    'org_springframework.boot_autoconfigure.configuration_properties',
    'max_tokens=2000, prompt_tokens: 15',
    'src/auth/token.ts:42 and task-runner-configuration-v2',
    'const token = await getToken(); const refreshToken = response.refresh_token;',
    'function login(password: string, apiKey: string) { return { password: password }; }',
    'API_KEY=$OPENAI_KEY PASSWORD=${PASSWORD} TOKEN=<your token>',
    'The password is stored in the vault, and the token is expired.',
    'Bearer authentication over https://example.com:8080/a@b',
    'if (token === other) docker run -u 1000:1000',
  ])('leaves %s alone', (text) => {
    expect(maskSecrets(text)).toBe(text);
  });
});

describe('prepareDraft', () => {
  it('masks fields by name and reports their paths', () => {
    expect(prepare({ max_tokens: 5, db: [{ password: 'x', user: 'app' }] })).toMatchObject({
      payload: { max_tokens: 5, db: [{ password: '[REDACTED]', user: 'app' }] },
      security: { sensitivity: 'restricted', redacted_paths: ['db[0].password'] },
    });
  });

  it('writes well-formed strings', () => {
    expect(prepare({ text: 'a\ud800' }).payload).toEqual({ text: 'a\ufffd' });
  });

  it('refuses what is too deep, too large or not JSON', () => {
    const loop = {};
    loop.loop = loop;
    expect(() => prepare(loop)).toThrow(/deeper than 64/);
    expect(() => prepare({ text: '語'.repeat(400_000) })).toThrow(/1 MiB/);
    expect(() => prepare({ n: NaN })).toThrow(/not a JSON value/);
    expect(() => prepare([])).toThrow(/JSON object/);
  });
});
