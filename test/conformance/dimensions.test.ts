import { expect, test } from 'vitest';
import { CALL_DIMENSIONS, listBehind, RECORD_DIMENSIONS, USAGE_DIMENSIONS } from '../../src/calls/dimensions.ts';
import { generatedBodies, sendBodies } from '../support/generated.ts';
import { recordedRequests } from '../support/recordings.ts';
import { event, logs, tool, traces } from '../support/records.ts';
import { sharedService } from '../support/shared-service.ts';

const ODD = `a'; -- "\\ %_ {x:String} ?`;
let calls = [];

const service = sharedService(async () => {
  await sendBodies(service, generatedBodies({ calls: 400 }));
  await service.send(
    ...recordedRequests('auto-2.1.358'),
    traces([tool(1, { agent_id: 'inner', parent_agent_id: 'outer', full_command: `echo ${ODD}` })], {
      'team.id': ODD,
      [ODD]: 'odd',
    }),
    logs([event('tool_result', 2, { 'session.id': undefined })]),
  );
  calls = (await service.get('/calls?limit=10000')).rows;
});

const query = (...pairs) => new URLSearchParams(pairs);
const filter = (dimension, value) => (value === null ? query(['missing', dimension]) : query([dimension, value]));

const SINGLE = Object.keys(CALL_DIMENSIONS).filter((name) => !listBehind(name));

test.each(SINGLE)('calls group and filter by %s as their list says', async (dimension) => {
  const expected = new Map();
  for (const call of calls) expected.set(call[dimension], (expected.get(call[dimension]) ?? 0) + 1);
  const { rows } = await service.get(`/stats?group_by=${dimension}`);
  expect(new Map(rows.map((row) => [row[dimension], row.calls]))).toEqual(expected);

  for (const row of [rows[0], rows.at(-1)]) {
    const selected = filter(dimension, row[dimension]);
    expect((await service.get(`/stats?${selected}`)).total).toEqual({ ...row, [dimension]: undefined, share: 1 });
    expect((await service.get(`/calls?limit=10000&${selected}`)).rows).toEqual(
      calls.filter((call) => call[dimension] === row[dimension]),
    );
  }
});

test.each(Object.keys(USAGE_DIMENSIONS))('usage groups and filters by %s', async (dimension) => {
  const { rows, total } = await service.get(`/usage?group_by=${dimension}`);
  expect(rows.reduce((sum, row) => sum + row.requests, 0)).toBe(total.requests);
  const [{ [dimension]: value, ...measures }] = rows;
  expect((await service.get(`/usage?${filter(dimension, value)}`)).total).toEqual(measures);
});

test.each(Object.keys(RECORD_DIMENSIONS))('events group and filter by %s', async (dimension) => {
  const { rows } = await service.get(`/events?name=tool_result&group_by=${dimension}`);
  const listed = await service.get(`/events?name=tool_result&limit=10000&${filter(dimension, rows[0][dimension])}`);
  expect(listed.rows).toHaveLength(rows[0].count);
});

test('a repeated filter is any of its values, and may include the missing one', async () => {
  const selected = query(
    ['bash_command_class', 'vcs'],
    ['bash_command_class', 'other'],
    ['missing', 'bash_command_class'],
  );
  const expected = calls.filter((call) => ['vcs', 'other', null].includes(call.bash_command_class));
  expect((await service.get(`/stats?${selected}`)).total.calls).toBe(expected.length);
});

test('three dimensions of different kinds group together', async () => {
  const { rows } = await service.get('/stats?group_by=session_id,team,outcome');
  expect(rows).toHaveLength(new Set(calls.map((call) => `${call.session_id} ${call.team} ${call.outcome}`)).size);
});

test('keys and values stay text', async () => {
  for (const pair of [
    ['resource.team.id', ODD],
    ['team', ODD],
    [`resource.${ODD}`, 'odd'],
  ]) {
    expect((await service.get(`/stats?${query(pair)}`)).total.calls).toBe(1);
  }
  expect((await service.get(`/calls?${query(['search', ODD.toUpperCase()])}`)).rows).toHaveLength(1);
  expect((await service.get('/stats?group_by=resource.constructor')).rows).toMatchObject([
    { 'resource.constructor': null },
  ]);
});

test.each(['-time', 'time', '-wait_ms', 'execution_ms'])(
  'pages of calls by %s hold each call once, in order',
  async (sort) => {
    const field = sort.replace('-', '');
    const paged = [];
    for (let cursor = ''; cursor !== null; ) {
      const page = await service.get(`/calls?sort=${sort}&limit=97${cursor && `&cursor=${cursor}`}`);
      paged.push(...page.rows);
      cursor = page.next_cursor;
    }
    const values = (rows) => rows.map((call) => (field === 'time' ? Date.parse(call.time) : call[field]));
    const expected = values(calls.filter((call) => call[field] !== null)).sort((a, b) =>
      sort === field ? a - b : b - a,
    );
    expect(values(paged)).toEqual(expected);
    expect(new Set(paged.map((call) => call.tool_use_id)).size).toBe(expected.length);
  },
);
