import type { Schema, Table } from './schema.ts';

const added = (type: string, ...names: string[]) => names.map((name) => `ADD COLUMN IF NOT EXISTS ${name} ${type}`);
const LABEL = 'LowCardinality(String)';
const TEXT = 'Nullable(String) CODEC(ZSTD)';

const typed = (type: string, names: string) => names.replace(/\w+/g, `$& ${type}`);

const UNMATCHED_USAGE: Table = {
  columns: `generation UInt32, scope Int64, time Int64 CODEC(Delta, ZSTD), revision Int64, rank Int8,
    ${typed('String CODEC(ZSTD)', 'key, session_id, agent_id')},
    ${typed(LABEL, 'user, repository, entrypoint, version, service, resource, model')},
    ${typed('Nullable(Float64)', 'duration_ms, cost_usd, input_tokens, output_tokens, cache_read_tokens, cache_creation_tokens')}`,
  engine: 'ReplacingMergeTree(revision)',
  layout: `PARTITION BY (generation, intDiv(time, 30 * 86400000))
    PRIMARY KEY (generation, scope, time) ORDER BY (generation, scope, time, key)`,
  settings: 'index_granularity = 512',
  shardBy: 'scope',
};

/** Format 1 stored usage of every rank, and read only the best of each session or person. Its revisions were small. */
const CANCEL_OUTRANKED_USAGE = `INSERT INTO usage SELECT * REPLACE (1 AS is_gone, revision + 1 AS revision) FROM (
  SELECT * FROM usage FINAL WHERE NOT is_gone AND rank < 2 AND startsWith(key, '#') AND revision < 1e15
    AND (generation, session_id, if(session_id = '', toString(user), ''), rank) GLOBAL NOT IN (
      SELECT generation, session_id, '', max(usage_rank) FROM sessions WHERE session_id != '' GROUP BY generation, session_id
      UNION ALL
      SELECT generation, '', toString(user), max(usage_rank) FROM sessions GROUP BY generation, user))`;

// docs/format.md says what each table holds.
export async function up(schema: Schema): Promise<void> {
  await schema.alterTable('calls', [
    ...added(
      LABEL,
      'model',
      'mcp_server',
      'prompt_reason',
      'purpose',
      'failure_cause',
      'outcome_hidden_by',
      'risks',
      'left_open',
    ),
    ...added('Int64 DEFAULT -1 CODEC(T64, LZ4)', 'lost_us'),
    ...added('Nullable(Float64)', 'asked_at', 'exit_code'),
    ...added(TEXT, 'subject', 'cwd'),
  ]);
  await schema.alterTable('usage', [...added('UInt8 DEFAULT rank > 0', 'is_request'), ...added('UInt32', 'priced')]);
  await schema.createTable('unmatched_usage', UNMATCHED_USAGE);
  await schema.run(CANCEL_OUTRANKED_USAGE);
  // -1 marks a record under a fingerprint of format 1. The upgrade's copy of it has that fingerprint here, and others 0.
  await schema.alterTable('records', added('Int64 DEFAULT -1 CODEC(ZSTD)', 'replaces'));
  await schema.alterTable('pieces', added(TEXT, 'subject', 'cwd'));
}
