import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import type { Question } from '../question.ts';
import type { Peer } from './peer.ts';
import { callsQuery, distributions, exactAggregates, keysOf, percentiles } from './self-join.ts';
import { columnsOf, tableNames, tsvPath } from './span-tables.ts';

// In this order the row groups' minima and maxima let a scan skip other kinds of span and other times.
const order = { spans: 'name, tool_name, time', decisions: 'time' };
const ranks = distributions.map(
  (of) => `quantile_disc(${of}, [${percentiles.map((p) => p / 100)}]) AS ${of}_percentiles`,
);

const figuresQuery = (question: Question) => `
  SELECT grouping(command_class) AS is_total, ${keysOf(question)}, ${exactAggregates}, ${ranks}
  FROM (${callsQuery(question, 'hash')}) GROUP BY GROUPING SETS ((${keysOf(question)}), ())`;

export async function openDuckDb(folder: string): Promise<Peer> {
  const instance = await DuckDBInstance.create(join(folder, 'spans.duckdb'), { autoinstall_known_extensions: 'false' });
  const db = await instance.connect();
  return {
    name: 'DuckDB',
    version: String((await db.runAndReadAll('SELECT version()')).getRows()[0]?.[0]),
    async load() {
      for (const table of tableNames) {
        const columns = columnsOf(table, (type) => (type === 'integer' ? 'BIGINT' : 'VARCHAR'));
        await db.run(`CREATE TEMP TABLE unsorted (${columns})`);
        await db.run(
          `COPY unsorted FROM '${tsvPath(folder, table).replaceAll("'", "''")}' (DELIMITER '\t', HEADER false)`,
        );
        await db.run(`CREATE TABLE ${table} AS FROM unsorted ORDER BY ${order[table]}; DROP TABLE unsorted`);
      }
      await db.run('ANALYZE; CHECKPOINT');
    },
    async ask(question) {
      const result = await db.run(figuresQuery(question));
      return () => result.getRowObjectsJS();
    },
    askForJson: (question) => db.run(`SELECT to_json(figures) FROM (${figuresQuery(question)}) figures`),
    close() {
      db.closeSync();
      instance.closeSync();
    },
  };
}
