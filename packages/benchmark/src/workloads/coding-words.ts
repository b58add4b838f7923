const list = (text: string): string[] => text.split(/,\s+/);

export const SERVICES = list(
  `billing, catalogue, inventory, shipping, accounts, reviews, pricing, returns, loyalty, warehouse,
  messaging, reporting, onboarding, fraud, coupons, wishlist, invoicing, tracking, suppliers, tax`,
);

/** What a service needs, and what it may choose from. */
export const NEEDS = {
  cache: list('Redis, Memcached, Hazelcast, Dragonfly'),
  queue: list('RabbitMQ, Kafka, NATS, Pulsar'),
  database: list('PostgreSQL, MariaDB, CockroachDB, SQLite'),
  logger: list('Pino, Winston, Bunyan, Roarr'),
  scheduler: list('Temporal, Airflow, Quartz, Dagster'),
  bundler: list('Rollup, Webpack, Parcel, Rspack'),
};

export const REASONS = list(
  `the team knows it already, it costs less to run, it held up in the load test,
  the licence suits us, upgrades have been painless, it needs less memory`,
);

export const AIMS = list(
  `Halve the latency, Translate the screens, Audit the permissions, Archive old records,
  Encrypt the backups, Document the endpoints`,
);

export const CHORES = list(
  `Extract a helper, Tighten the types, Split the module, Batch the writes, Remove a dead flag,
  Add a retry, Rename the handler, Validate the input`,
);

export const MODULES = list('router, mapper, client, worker, schema, guard, loader, parser');

export const FAILURES = list(
  `timed out after 5000 ms, expected 200 but got 503, cannot read properties of undefined,
  snapshot does not match, connection refused, unique constraint violated`,
);

/** Things that the project never speaks of. */
export const STRANGERS = list(
  'payroll provider, office printer, mascot, holiday calendar, video codec, satellite uplink',
);
