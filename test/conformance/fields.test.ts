import { expect, test } from 'vitest';
import { DEFAULT_JOIN_SETTINGS } from '../../src/calls/call.ts';
import { FIELD_NAMES, FIELDS, listText, PRIVATE_TEXTS } from '../../src/calls/fields.ts';
import { joinParts } from '../../src/calls/join-parts.ts';
import { callStats } from '../../src/insights/stats.ts';
import { ALL_TIME } from '../../src/store/contract.ts';
import { openStore } from '../support/new-store.ts';
import { event, log, logs, run, START, tool, traces } from '../support/records.ts';
import { entriesOf } from './any-parts.ts';

const DAY = 86_400_000;
const ALL = { ...ALL_TIME, filters: [] };
const callsIn = (reader) => reader.calls(ALL, { sort: 'time', descending: false, limit: 100 });

/** The entry of a span, whose part also says these. */
function saying(span, values) {
  const [entry] = entriesOf(traces([span]));
  Object.assign(entry.parts[0].part, values);
  return entry;
}

test('every field survives a store and a late part, and private text does not survive pruning', async () => {
  const { writer, reader } = await openStore();
  const sample = (name) => ({ list: listText([name]), number: -1, duration: 1.5 })[FIELDS[name].type] ?? `a ${name}`;
  const said = FIELD_NAMES.filter((name) => name !== 'asked_at').map((name) => [name, sample(name)]);
  const entries = [saying(tool(1), Object.fromEntries(said)), saying(run(1, { success: false }), {})];
  for (const entry of entries) await writer.write([entry], {});
  const parts = entries.map((entry) => entry.parts[0].part);
  const joined = joinParts(parts, DEFAULT_JOIN_SETTINGS);
  expect(joined).toMatchObject({ subject: 'a subject', exit_code: -1, traits: { failure_cause: 'a failure_cause' } });
  expect(await callsIn(reader)).toMatchObject([joined]);

  while (await writer.prune({ commandsBefore: Math.ceil(START / DAY) * DAY, callsBefore: 0 }));
  await writer.write([saying(run(1, { success: false, at: START - 1 }), {})], {});
  expect(await callsIn(reader)).toMatchObject([
    { ...joined, ...Object.fromEntries(PRIVATE_TEXTS.map((name) => [name, null])) },
  ]);
});

test('a list unites its parts, and is filtered and grouped by its members', async () => {
  const { writer, reader } = await openStore();
  const risks = (...members) => ({ risks: listText(members) });
  await writer.write(
    [
      saying(tool(1), risks('publishes')),
      saying(run(1), risks('deletes')),
      saying(tool(2), risks('deletes')),
      saying(tool(3), risks()),
      saying(tool(4), { risks: null }),
    ],
    {},
  );
  async function byRisk(...values) {
    const selection = { ...ALL, filters: values.length > 0 ? [{ dimension: 'risk', values }] : [] };
    const { answer } = await callStats(reader, { query: {}, selection, zone: 'UTC', now: START }, { by: ['risk'] });
    return { total: answer.total.calls, ...Object.fromEntries(answer.rows.map((row) => [row.risk, row.calls])) };
  }
  expect(await byRisk()).toEqual({ total: 4, deletes: 2, publishes: 1, null: 2 });
  expect(await byRisk('deletes')).toEqual({ total: 2, deletes: 2 });
  expect(await byRisk('publishes', null)).toEqual({ total: 3, publishes: 1, null: 2 });
  expect(await byRisk('delete')).toEqual({ total: 0 });
});

test("a call without a mode of its own takes it from its session's changes, whichever comes first", async () => {
  const { writer, reader } = await openStore();
  const changed = (at, from_mode, to_mode) => log('permission_mode_changed', { at: START + at, from_mode, to_mode });
  const requests = [
    logs([changed(10, 'default', 'plan')]),
    traces([tool(1), tool(2, { at: START + 15 }), tool(3, { at: START + DAY })]),
    traces([tool(4, { at: START + DAY + 1, 'session.id': 'other' })]),
    logs([event('tool_decision', 5, { at: START + DAY + 2, permission_mode: 'auto' })]),
    logs([changed(20, 'plan', 'bypassPermissions')]),
  ];
  for (const request of requests) await writer.write(entriesOf(request), {});
  const modes = (await callsIn(reader)).map(({ traits }) => traits.permission_mode);
  expect(modes).toEqual(['default', 'plan', 'bypassPermissions', null, 'auto']);
});
