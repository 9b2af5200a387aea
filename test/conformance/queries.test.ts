import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load-config.ts';
import { withReader } from '../../src/service/open-configured.ts';
import { flagsOf, toolscope } from '../support/command-line.ts';
import { generatedBodies, sendBodies } from '../support/generated.ts';
import { recordedRequests } from '../support/recordings.ts';
import { scratch } from '../support/scratch.ts';
import { sharedService } from '../support/shared-service.ts';

const FOLDER = new URL('../../queries/', import.meta.url);
const BY_CLASS = '/stats?tool_name=Bash&group_by=bash_command_class';

/** For each question: the route that gives the same figures, which of its rows count, and columns that it names otherwise. */
const QUESTIONS = {
  'counts-by-class.sql': { route: BY_CLASS, more: () => ({ people: expect.toSatisfy((people) => people > 0) }) },
  'waits-by-class.sql': {
    route: BY_CLASS,
    only: (row) => row.prompts > 0,
    more: ({ prompt_wait_ms: { total, avg, max } }) => ({ total_wait_ms: total, avg_wait_ms: avg, max_wait_ms: max }),
  },
  'failures-by-class.sql': { route: BY_CLASS, only: (row) => row.failure_rate !== null },
  'approvals-by-class.sql': { route: BY_CLASS, only: (row) => row.approval_rate !== null },
  'blocks-by-class.sql': { route: `${BY_CLASS},decided_by`, only: (row) => row.blocked > 0 },
  'cost-by-model.sql': { route: '/usage?group_by=model' },
  'prompts-by-session.sql': { route: '/sessions?limit=500', only: (row) => row.prompts > 0 },
  'prompts-by-program.sql': {
    route: '/stats?tool_name=Bash&group_by=bash_argv0',
    only: (row) => row.prompts > 0,
    more: (row) => ({ total_wait_ms: row.prompt_wait_ms.total }),
  },
};

const service = sharedService(async (started) => {
  await sendBodies(started, generatedBodies({ calls: 400 }));
  await started.send(...recordedRequests('unattended-2.1.358'), ...recordedRequests('auto-2.1.358'));
});
const nearly = (value) => (typeof value === 'number' ? expect.closeTo(value, 2) : value);

test.each(readdirSync(FOLDER).filter((name) => name.endsWith('.sql')))('%s agrees with the API', async (name) => {
  const { route, only = () => true, more = () => ({}) } = QUESTIONS[name];
  const statement = readFileSync(new URL(name, FOLDER), 'utf8');
  const { columns, rows } = await withReader(loadConfig(service.store, {}), (store) => store.sql(statement, 10_000));
  const answered = (await service.get(route)).rows.filter(only).map((row) => ({ ...row, ...more(row) }));
  expect(rows.length).toBeGreaterThan(1);
  expect(rows).toHaveLength(answered.length);
  expect(rows).toEqual(expect.arrayContaining(answered.map((row) => columns.map((column) => nearly(row[column])))));
  expect(readFileSync(new URL('../docs/sql.md', FOLDER), 'utf8')).toContain(`(../queries/${name})`);
});

test('sql --file runs a saved file, or from any folder one that comes with toolscope', async () => {
  const run = (...args) => toolscope(['sql', ...args, '--format', 'csv', ...flagsOf(service.store)]);
  const file = scratch('mine.sql');
  writeFileSync(file, '\uFEFF-- Mine\r\nSELECT 7 AS n;\r\n');
  expect((await run('--file', file)).stdout).toBe('n\r\n7\r\n');
  expect((await run('--file', 'queries/counts-by-class.sql')).stdout).toMatch(/^bash_command_class,calls,people\r\n\w/);
  expect(await run('--file', 'absent.sql')).toMatchObject({ code: 1, stderr: expect.stringContaining('not exist') });
});
