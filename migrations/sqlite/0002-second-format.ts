import { type Kysely, sql } from 'kysely';

const addColumns = (table: string, columns: string[]) =>
  columns.map((each) => `ALTER TABLE ${table} ADD COLUMN ${each}`);

const FIRST_PART_FIELDS =
  `trace_id tool_name decision source permission_mode bash_command_class bash_argv0 command agent_id
  error_class classifier_verdict classifier_category parent_agent_id environment facts`.split(/\s+/);

// docs/format.md says what each table holds.
const STATEMENTS = [
  ...addColumns('traits', [
    'model TEXT',
    'mcp_server TEXT',
    'prompt_reason TEXT',
    'purpose TEXT',
    'failure_cause TEXT',
    'outcome_hidden_by TEXT',
    'risks TEXT',
    'left_open TEXT',
  ]),
  ...addColumns('calls', ['lost_ms NUMERIC', 'asked_at NUMERIC', 'exit_code NUMERIC', 'subject TEXT', 'cwd TEXT']),
  'CREATE INDEX prompts_by_session ON calls (session, asked_at) WHERE asked_at IS NOT NULL',

  ...addColumns('sessions', ['origin_time INTEGER']),

  'CREATE INDEX archive_by_time ON archive (signal, last_time, first_time, records)',

  'DROP TABLE usage_ranks',
  'ALTER TABLE usage RENAME COLUMN rank TO is_request',
  'ALTER TABLE usage RENAME COLUMN is_event TO rank',
  ...addColumns('usage', ['priced INTEGER NOT NULL DEFAULT 0']),
  'CREATE INDEX usage_by_session ON usage (session, time)',
  `CREATE TABLE unmatched_usage (
    scope INTEGER NOT NULL, time INTEGER NOT NULL, id INTEGER NOT NULL,
    origin INTEGER NOT NULL, model INTEGER NOT NULL, rank INTEGER NOT NULL, duration_ms NUMERIC, agent_id TEXT, total NUMERIC,
    cost_usd NUMERIC, input_tokens NUMERIC, output_tokens NUMERIC, cache_read_tokens NUMERIC, cache_creation_tokens NUMERIC,
    PRIMARY KEY (scope, time, id)) WITHOUT ROWID`,
  'CREATE INDEX series_by_time ON unmatched_usage (id, time) WHERE total IS NOT NULL',

  'CREATE TABLE part_fields (position INTEGER PRIMARY KEY, name TEXT NOT NULL)',
  `INSERT INTO part_fields SELECT key, value FROM json_each('${JSON.stringify(FIRST_PART_FIELDS)}')`,

  "ALTER TABLE blocks ADD COLUMN columns TEXT DEFAULT 'time,origin,traits,wait_ms,execution_ms,duration_ms'",
  `UPDATE blocks SET columns = 'time,origin,model,is_request,cost_usd,input_tokens,output_tokens,cache_read_tokens,cache_creation_tokens'
    WHERE facts = 'usage'`,
  'CREATE INDEX origins_of_blocks ON blocks (facts, hour, origins)',

  // The rest is filled in from the archive while the service runs.
  "INSERT INTO settings SELECT 'is_upgrading', 1 FROM archive LIMIT 1",
  'CREATE TABLE old_minutes (time INTEGER PRIMARY KEY)',
  'INSERT INTO old_minutes SELECT DISTINCT time FROM seen',

  // Users are now compared exactly.
  "UPDATE origins SET user = lower(user) WHERE user != lower(user) AND user NOT GLOB 'user_[0-9][0-9]*'",
  'CREATE TEMP TABLE exact_roster AS SELECT * FROM roster',
  'DROP TABLE roster',
  'CREATE TABLE roster (user TEXT PRIMARY KEY, team TEXT NOT NULL) WITHOUT ROWID',
  'INSERT INTO roster SELECT * FROM exact_roster',
  'DROP TABLE exact_roster',
  // Hours that got a record after retention had cleared them of command text.
  'CREATE TABLE uncleared_hours (hour INTEGER PRIMARY KEY)',
  "INSERT INTO documents SELECT 'unscrubbed', 'archive', '{}' FROM archive LIMIT 1",
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
