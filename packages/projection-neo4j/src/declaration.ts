import { join } from 'node:path';
import type { Risk, RiskContext } from '@zaxy/eventloom';
import type { DevServer, StoreDeclaration } from '@zaxy/projection';
import { DEFAULT_URI, DEFAULT_USER, IS_ON } from './settings.js';

export const settings: StoreDeclaration['settings'] = {
  NEO4J_URI: { type: 'url', default: DEFAULT_URI, meaning: "The server's Bolt address" },
  NEO4J_USER: { type: 'text', default: DEFAULT_USER, meaning: 'The user' },
  NEO4J_USERNAME: { type: 'text', meaning: "Aura's name for `NEO4J_USER`, read if that is unset" },
  NEO4J_PASSWORD: { type: 'text', secret: true, meaning: "The user's password, if there is one" },
  NEO4J_DATABASE: { type: 'text', meaning: "The database, if it is not the user's home database" },
  NEO4J_CA_CERT: { type: 'path', meaning: 'A PEM file with the CA to trust. It turns TLS on' },
  NEO4J_TRUST_ALL: {
    type: 'switch',
    default: 'false',
    meaning: 'Use TLS without checking the certificate',
  },
};

export function* risks({ setting, isDefaultPassword, isLocalHost }: RiskContext): Generator<Risk> {
  const password = setting('NEO4J_PASSWORD');
  if (!password || isDefaultPassword(password)) {
    const fix = 'Give the Neo4j user a random password.';
    yield { status: 'error', message: 'NEO4J_PASSWORD is unset or a default.', fix };
  }
  const uri = setting('NEO4J_URI') ?? DEFAULT_URI;
  if (URL.canParse(uri) && isLocalHost(new URL(uri).hostname)) return;
  const fix = 'Use a neo4j+s:// or bolt+s:// URI, or set NEO4J_CA_CERT.';
  if (/^\w+\+ssc:/i.test(uri) || IS_ON.test(setting('NEO4J_TRUST_ALL') ?? '')) {
    yield { status: 'warning', message: "Neo4j's certificate is not checked.", fix };
  } else if (!/^\w+\+s:/i.test(uri) && !setting('NEO4J_CA_CERT')) {
    yield { status: 'error', message: 'NEO4J_URI names a remote database without TLS.', fix };
  }
}

export const devServer: DevServer = {
  composeFile: join(import.meta.dirname, '..', 'compose.yaml'),
  service: 'neo4j',
  settings: { NEO4J_URI: DEFAULT_URI, NEO4J_PASSWORD: 'testpassword' },
};
