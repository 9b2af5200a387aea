import type { Schema } from './schema.ts';

const added = (type: string, ...names: string[]) => names.map((name) => `ADD COLUMN IF NOT EXISTS ${name} ${type}`);
const LABEL = 'LowCardinality(String)';
const TEXT = 'Nullable(String) CODEC(ZSTD)';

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
  await schema.alterTable('pieces', added(TEXT, 'subject', 'cwd'));
}
