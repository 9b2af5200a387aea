import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { Database } from '../../src/store/sqlite/driver.ts';
import type { Question } from '../question.ts';
import type { Peer, PeerRow } from './peer.ts';
import { callsQuery, distributions, exactAggregates, keysOf, percentiles } from './self-join.ts';
import { columnsOf, type Table, tableNames, tables, tsvPath } from './span-tables.ts';

// Each side of the join reads one covering index, and never the table.
const indexes = `
  CREATE INDEX tools ON spans (tool_name, time, span_id, tool_use_id, command_class, duration_ms, name)
    WHERE name = 'claude_code.tool';
  CREATE INDEX waits ON spans (parent_span_id, duration_ms, decision, source, name)
    WHERE name = 'claude_code.tool.blocked_on_user';
  CREATE INDEX executions ON spans (tool_use_id, duration_ms, success, name)
    WHERE name = 'claude_code.tool.execution';
  CREATE INDEX decisions_by_call ON decisions (tool_use_id, decision, source, verdict);
  PRAGMA analysis_limit = 10000;
  ANALYZE;`;

export function openSqlite(folder: string): Peer {
  const db = new Database(join(folder, 'spans.sqlite'));
  db.exec(
    'PRAGMA cache_size = -1000000; PRAGMA mmap_size = 2000000000; PRAGMA temp_store = MEMORY; PRAGMA threads = 2',
  );
  return {
    name: 'SQLite',
    version: db.prepare('SELECT sqlite_version()').pluck().get() as string,
    async load() {
      db.exec('BEGIN');
      for (const table of tableNames) await loadTable(db, table, tsvPath(folder, table));
      db.exec(`${indexes} COMMIT`);
    },
    async ask(question) {
      const rows = db.prepare<[], PeerRow>(figuresQuery(question)).all();
      return async () => rows.map(withLists);
    },
    close: () => db.close(),
  };
}

async function loadTable(db: InstanceType<typeof Database>, table: Table, path: string): Promise<void> {
  db.exec(`CREATE TABLE ${table} (${columnsOf(table, (type) => (type === 'integer' ? 'INTEGER' : 'TEXT'))})`);
  const insert = db.prepare(`INSERT INTO ${table} VALUES (${Object.keys(tables[table]).map(() => `nullif(?, '')`)})`);
  let rest = '';
  for await (const chunk of createReadStream(path, 'utf8')) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) insert.run(...line.split('\t'));
  }
}

/** percentile_disc rounds its rank down, so a first pass counts each group, and the second aims at the nearest rank. */
function figuresQuery(question: Question): string {
  const keys = keysOf(question);
  const fraction = (n: string, p: number) => `max(0, min(1, (ceil(${n} * ${p} / 100.0) - 0.5) / max(${n} - 1, 1)))`;
  const each = (write: (of: string, p: number) => string) =>
    distributions.flatMap((of) => percentiles.map((p) => write(of, p)));
  const fractions = each((of, p) => `${fraction(`count(${of})`, p)} AS ${of}_at${p}`);
  const ranks = each((of, p) => `percentile_disc(${of}, ${of}_at${p}) AS ${of}_p${p}`);
  return `
    WITH calls AS MATERIALIZED (${callsQuery(question, 'index')}),
      grouped AS MATERIALIZED (SELECT ${keys}, ${exactAggregates}, ${fractions} FROM calls GROUP BY ${keys}),
      total AS MATERIALIZED (SELECT ${keys}, ${exactAggregates}, ${fractions} FROM calls)
    SELECT 0 AS is_total, * FROM grouped
      JOIN (SELECT ${keys}, ${ranks} FROM grouped JOIN calls USING (${keys}) GROUP BY ${keys}) USING (${keys})
    UNION ALL
    SELECT 1, * FROM total, (SELECT ${ranks} FROM total, calls)`;
}

function withLists(row: PeerRow): PeerRow {
  const lists = distributions.map((of) => [`${of}_percentiles`, percentiles.map((p) => row[`${of}_p${p}`])]);
  return { ...row, ...Object.fromEntries(lists) };
}
