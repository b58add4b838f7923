import { describe, expect, it } from 'vitest';
import { maskSecrets, prepareDraft } from '../index.js';

const body = 'A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8';
const prepare = (payload) => prepareDraft({ type: 't', actor: 'a', payload });

describe('maskSecrets', () => {
  it.each([
    ['use «sk-ant-api03-BODY» for tests'],
    ['«xoxb-0123456789» 是最短的'],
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
    ['{\\"password\\": \\"«correct horse»\\", \\"user\\": \\"app\\"}'],
    ['line\\n«ghp_BODY» q=a%20«sk-BODY» \u001b[32m«ghp_BODY» CI_«ghp_BODY»'],
    ['Server=db;Uid=sa;Pwd=«hunter2x»;Database=shop'],
    ['mysql -u root -p«hunter2» shop && sshpass -p «letmein» ssh a@b'],
    ['docker login -u me -p «hunter2»; redis-cli -h db -a «letmein» ping'],
    ['STRIPE_KEY=«BODY» DB_PASSWORD_PROD=«hunter2x» JWT_SECRET_1="«BODY»"'],
    ['PASSWORD=«!Abc123xyz» DB_PASSWORD=«Tr0ub(4dor» PASS=«hunter2x»'],
    ['git clone https://«BODY»@example.com/a/b.git'],
    ['https://example.com/a?sv=2020&sig=«BODY%3D»&key=«BODY»&X-Amz-Signature=«BODY»'],
    ['machine example.com login me password «hunter2x»'],
    ['<password>«hunter2»</password>'],
    ["CREATE USER a WITH PASSWORD '«swordfish»'; CREATE USER b IDENTIFIED BY '«letmein»';"],
    ['aws configure set aws_secret_access_key «BODY»'],
    ['{"auth": "«BODY»"}\ncookie: sid=«BODY»'],
    ['**Password:** «hunter2»\n**API key**: «BODY»'],
    ['I changed my password to «hunter2x». Her password is «butterfly».'],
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
    'A strong password is essential, even if their password is stolen or probably leaked.',
    '1Password: Offers a trial. Username and password: You can. Your password is probably fine.',
    "unexpected token: '}' in fetch(url, { credentials: 'include' }), pad_token = '[PAD]'",
    'first_pass=3 second-pass: done OLD_PWD=/home/me PWD=/home/me2/shop',
    "WHERE password = ? OR password = '$pass'; apiKey = 'YOUR_API_KEY'",
    'GOOGLE_APPLICATION_CREDENTIALS=/etc/app/credentials.json TOKEN_FILE=token2024.txt',
    '**Check your password**: Ensure it is long. Monthly pass: $100/month',
    'sk-learn-pipeline-for-v2-data, the Bearer token_type',
    'CACHE_KEY=3bc471af9d2e4c5b8a7f SORT_KEY=created_at_2024 ?key=user_42',
    'mysql -u root -p shop; docker run -p 8080:80; git@example.com:a/b.git',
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

  it('keeps the fields that identify something, however random they are', () => {
    const payload = { record_keys: [body], issue_key: body, key: body, session_id: body };
    expect(prepare({ ...payload, STRIPE_KEY: body }).payload).toEqual({
      ...payload,
      STRIPE_KEY: '[REDACTED]',
    });
  });

  it('masks the value of a named pair', () => {
    const env = [
      { name: 'API_KEY', value: 'abc' },
      { key: 'theme', value: 'dark' },
    ];
    expect(prepare({ env }).payload.env.map(({ value }) => value)).toEqual(['[REDACTED]', 'dark']);
  });

  it('reports a bounded list of paths, however long the keys are', () => {
    const { security } = prepare({ ['k'.repeat(400_000)]: Array(30_000).fill('token=a1b2c3d4') });
    expect(security.redacted_paths).toEqual(['k'.repeat(512)]);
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
