import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ZaxyError } from '@zaxy/eventloom';
import type { Database, Sql } from '@zaxy/postgres';
import { createProtected } from '@zaxy/postgres/internal';
import type { Hop, Relation, Scope, Traversal } from '@zaxy/projection';
import { relationAt } from './rows.js';

const FOREVER = Number.MAX_SAFE_INTEGER;
const MAX_NODES = 100_000;
/** A build covers the whole database. A query waits this long for it, then lets it run on. */
const BUILD_PATIENCE_MS = 1000;
const LOCK = { lock: 'pgGraph', deadlineMs: 600_000 };

/**
 * pgGraph filters nodes only, so entities and edges are rows of one table, and a hop is two steps.
 * Types are filter columns, since labels are capped at 254. The graph has a name, and so a file
 * of its own: every database's default graph uses the same one.
 */
const SET_UP = `
  CREATE TABLE zaxy_pggraph_nodes (
    id text PRIMARY KEY, scope text NOT NULL, seq bigint, ordinal integer, source text, target text,
    type text NOT NULL DEFAULT '-',
    source_type text NOT NULL DEFAULT '-',
    target_type text NOT NULL DEFAULT '-',
    valid_from bigint NOT NULL DEFAULT -${FOREVER},
    valid_to bigint NOT NULL DEFAULT ${FOREVER});
  CREATE TABLE zaxy_pggraph_scopes (scope text PRIMARY KEY, cursor text NOT NULL, build text);
  SELECT graph.create_graph('zaxy');
  SELECT graph.set_current_graph('zaxy');
  SELECT graph.add_table('zaxy_pggraph_nodes'::regclass, 'id');
  SELECT graph.add_edge('zaxy_pggraph_nodes'::regclass, side, 'zaxy_pggraph_nodes'::regclass, 'id', side)
    FROM unnest('{source,target}'::text[]) side;
  SELECT graph.add_filter_column('zaxy_pggraph_nodes'::regclass, name, 'text')
    FROM unnest('{type,source_type,target_type}'::text[]) name;
  SELECT graph.add_filter_column('zaxy_pggraph_nodes'::regclass, name, 'numeric')
    FROM unnest('{valid_from,valid_to}'::text[]) name`;

/** One statement, so that the rows and the cursor come from one moment. */
const COPY_SCOPE = `
  WITH entities AS (
    INSERT INTO zaxy_pggraph_nodes (id, scope)
    SELECT scope || id, scope FROM zaxy_entities WHERE scope = $1
  ), edges AS (
    INSERT INTO zaxy_pggraph_nodes
    SELECT concat_ws(':', scope, seq, ordinal), scope, seq, ordinal,
      scope || source_id, scope || target_id, md5(type), md5(source_type), md5(target_type),
      valid_from, coalesce(valid_to, ${FOREVER})
    FROM zaxy_edges WHERE scope = $1)
  INSERT INTO zaxy_pggraph_scopes SELECT scope, hash || epoch FROM zaxy_scopes WHERE scope = $1`;

/** Each start is walked alone: an unknown one would raise, and a merged walk hides the least depth. */
const TRAVERSE = `
  WITH starts AS MATERIALIZED (SELECT id FROM zaxy_pggraph_nodes WHERE id = ANY ($4)),
  reached AS (
    SELECT node_id, min(depth) AS steps, bool_or(bool_or(capped)) OVER () AS capped
    FROM starts, graph.traverse('zaxy_pggraph_nodes'::regclass, starts.id, $5::int * 2 - 1,
      hydrate := false, max_rows := ${MAX_NODES + 1}, max_nodes := ${MAX_NODES},
      max_frontier := ${MAX_NODES},
      filter := jsonb_build_object('where', jsonb_build_object(
        'valid_from', jsonb_build_object('lte', $2::bigint),
        'valid_to', jsonb_build_object('gt', $2::bigint),
        'source_type', jsonb_build_object('not_in', ${digests('$7', '+')}),
        'target_type', jsonb_build_object('not_in', ${digests('$7', '+')}),
        'type', CASE WHEN $6::text[] IS NULL THEN '{"neq": "+"}'
          ELSE jsonb_build_object('in', ${digests('$6', '-')}) END)))
    GROUP BY node_id)
  SELECT ${relationAt('hop.seq', 'hop.ordinal')} AS relation, depth, capped FROM (
    SELECT seq, ordinal, (steps + 1) / 2 AS depth, capped
    FROM reached JOIN zaxy_pggraph_nodes ON id = node_id
    WHERE seq IS NOT NULL ORDER BY depth, seq DESC, ordinal DESC LIMIT $3) hop
  ORDER BY depth, hop.seq DESC, hop.ordinal DESC`;

/** The digests of a list of types, and one more value: '-' is every entity's, and '+' no row's. */
function digests(types: string, extra: string): string {
  return `ARRAY(SELECT md5(unnest(${types}::text[]))) || '${extra}'::text`;
}

/** Without triggers, a connection's copy of the graph changes only when we reload it. */
const SELECT_GRAPH = `SET LOCAL graph.sync_mode = 'manual'; SELECT graph.set_current_graph('zaxy')`;
/** pgGraph keeps the choice for the whole connection, which a pooler hands to other clients. */
const DESELECT_GRAPH = 'RESET graph.current_graph_id';

/**
 * Traversal by the pgGraph extension, over a snapshot that is built again after every change.
 * Its incremental sync is not used: a connection can miss a commit or keep a rollback, silently.
 */
export class GraphExtension {
  private building: Promise<void> | undefined;

  constructor(private readonly database: Database) {}

  /** Undefined when the snapshot is behind the scope, or the walk outgrew pgGraph's limits. */
  async traverse(scope: Scope, traversal: Traversal): Promise<Hop[] | undefined> {
    await this.setUp();
    if (!(await currentBuild(this.database.query, scope)) && !(await this.builtInTime(scope))) {
      return undefined;
    }
    const { at, limit, start, depth, relationTypes, excludeTypes = [] } = traversal;
    const time = Math.max(-FOREVER, Math.min(FOREVER - 1, Math.floor(at)));
    const starts = start.map((id) => scope.id + id);
    return this.database.transaction(LOCK, async (sql) => {
      const build = await currentBuild(sql, scope);
      if (!build) return undefined;
      await load(sql, build);
      const rows = await sql<{ relation: Relation | null; depth: number; capped: boolean }>(
        TRAVERSE,
        [scope.id, time, limit, starts, depth, relationTypes, excludeTypes],
      );
      await sql(DESELECT_GRAPH);
      const hops = rows.flatMap(({ relation, depth, capped }) =>
        relation && !capped ? { relation, depth } : [],
      );
      return hops.length === rows.length ? hops : undefined;
    });
  }

  private async setUp(): Promise<void> {
    const isDone = async (sql: Sql): Promise<boolean> =>
      (await sql("SELECT WHERE to_regclass('zaxy_pggraph_nodes') IS NOT NULL")).length > 0;
    if (await isDone(this.database.query)) return;
    await this.database.transaction(LOCK, async (sql) => {
      if (!(await hasPgGraph(sql))) {
        throw new ZaxyError('backend_unavailable', `${this.database.location} has no pgGraph.`, {
          remediation: 'Install the extension on the server, or unset PGGRAPH_TRAVERSAL.',
        });
      }
      if (await isDone(sql)) return;
      await createProtected(sql, () =>
        sql(`CREATE EXTENSION IF NOT EXISTS graph; ${SET_UP}; ${DESELECT_GRAPH}`),
      );
    });
  }

  private async builtInTime(scope: Scope): Promise<boolean> {
    // A build that fails after we stop waiting stays here, and fails the next query.
    this.building ??= this.build(scope);
    const ended = this.building.then(
      () => true,
      () => true,
    );
    if (!(await Promise.race([ended, sleep(BUILD_PATIENCE_MS, false, { ref: false })])))
      return false;
    const { building } = this;
    this.building = undefined;
    await building;
    return true;
  }

  /** Two transactions, since pgGraph builds from no table with an open write. */
  private async build(scope: Scope): Promise<void> {
    await this.database.transaction(LOCK, async (sql) => {
      if (await currentBuild(sql, scope)) return;
      for (const table of ['zaxy_pggraph_nodes', 'zaxy_pggraph_scopes']) {
        await sql(
          `DELETE FROM ${table} WHERE scope = $1 OR scope NOT IN (SELECT scope FROM zaxy_scopes)`,
          [scope.id],
        );
      }
      await sql(COPY_SCOPE, [scope.id]);
    });
    await this.database.transaction(LOCK, async (sql) => {
      if ((await sql('SELECT FROM zaxy_pggraph_scopes WHERE build IS NULL')).length === 0) return;
      await sql(`${SELECT_GRAPH}; SET LOCAL graph.persist_on_build = on; SELECT graph.build()`);
      await sql(DESELECT_GRAPH);
      await sql('UPDATE zaxy_pggraph_scopes SET build = $1', [randomUUID()]);
    });
  }
}

export async function hasPgGraph(sql: Sql): Promise<boolean> {
  return (await sql("SELECT FROM pg_available_extensions WHERE name = 'graph'")).length > 0;
}

/** The build that holds the scope as it is now, if one does. */
async function currentBuild(sql: Sql, scope: Scope): Promise<string | undefined> {
  const [row] = await sql<{ build: string | null }>(
    `SELECT build FROM zaxy_pggraph_scopes JOIN zaxy_scopes USING (scope)
     WHERE scope = $1 AND cursor = hash || epoch`,
    [scope.id],
  );
  return row?.build ?? undefined;
}

/** A build reaches only the connection that ran it, so each one notes which build it holds. */
async function load(sql: Sql, build: string): Promise<void> {
  await sql(SELECT_GRAPH);
  await sql(
    `SELECT graph.unload_graph('zaxy'), set_config('zaxy.graph_build', $1, false)
     WHERE current_setting('zaxy.graph_build', true) IS DISTINCT FROM $1`,
    [build],
  );
}
