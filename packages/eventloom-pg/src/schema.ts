import type { Schema } from '@zaxy/postgres';

export const SCHEMA: Schema = {
  component: 'eventloom-pg',
  migrations: [
    // The line is text, since jsonb would reorder its keys and respell its numbers.
    // Planner statistics would keep samples of it, out of reach of an erasure.
    `CREATE TABLE zaxy_log (
       session text COLLATE "C" NOT NULL,
       seq bigint NOT NULL CHECK (seq > 0),
       line text NOT NULL,
       write_id uuid NOT NULL,
       PRIMARY KEY (session, seq));
     ALTER TABLE zaxy_log ALTER line SET STATISTICS 0`,
  ],
};
