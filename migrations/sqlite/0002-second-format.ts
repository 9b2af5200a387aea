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

  'CREATE TABLE part_fields (position INTEGER PRIMARY KEY, name TEXT NOT NULL)',
  `INSERT INTO part_fields SELECT key, value FROM json_each('${JSON.stringify(FIRST_PART_FIELDS)}')`,

  "ALTER TABLE blocks ADD COLUMN columns TEXT DEFAULT 'time,origin,traits,wait_ms,execution_ms,duration_ms'",
  `UPDATE blocks SET columns = 'time,origin,model,rank,cost_usd,input_tokens,output_tokens,cache_read_tokens,cache_creation_tokens'
    WHERE facts = 'usage'`,

  // Users are now compared exactly.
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
