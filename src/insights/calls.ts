import Type from 'typebox';
import { CALL_DIMENSIONS } from '../calls/dimensions.ts';
import { programsIn } from '../shell/programs-in.ts';
import { CALL_SORTS, type CallPage, type Selection, type StoredCall, type StoreReader } from '../store/contract.ts';
import { CURSOR, NEXT_CURSOR, pageOf } from './asking/cursor.ts';
import { retentionWarnings } from './asking/grouping.ts';
import { question } from './asking/question.ts';
import { choice, limit, Warnings } from './asking/schemas.ts';
import { programOf } from './failures/failures.ts';
import { CallRow, callRow } from './rows/call-row.ts';

const SORTS = CALL_SORTS.flatMap((name) => [name, `-${name}`]);

const SIFTED_AT_ONCE = 2000;

const program = (route: string) =>
  Type.Optional(Type.String({ maxLength: 1024, description: `The program of a row of ${route}; empty for null` }));

export const calls = question({
  path: '/calls',
  summary: 'The calls behind any figure, newest first',
  dimensions: CALL_DIMENSIONS,
  parameters: {
    search: Type.Optional(Type.String({ maxLength: 1024, description: 'Text in the command, in any ASCII case' })),
    program: program('/bash/programs'),
    failed_program: program('/failures'),
    sort: Type.Optional(choice(SORTS, 'A leading - puts the largest first. Calls without the value are left out')),
    limit: limit(100, 10_000),
    ...CURSOR,
  },
  answer: Type.Object({ rows: Type.Array(CallRow), ...NEXT_CURSOR, warnings: Warnings }),
  async ask(store, { query, selection }) {
    const { search, program, failed_program, sort: order = '-time' } = query;
    const tests: ((call: StoredCall) => boolean)[] = [];
    if (program !== undefined)
      tests.push(({ command }) => command !== null && (programsIn(command).main ?? '') === program);
    if (failed_program !== undefined) tests.push((call) => (programOf(call) ?? '') === failed_program);
    const sort = order.replace('-', '') as CallPage['sort'];
    const descending = order !== sort;
    const { page, next_cursor } = await pageOf<StoredCall, [number, string, string]>(query, {
      name: `calls ${order}`,
      like: [0, '', ''],
      read: (after, limit) =>
        sifted(store, { ...selection, search: search || undefined }, { sort, descending, limit, after }, tests),
      positionOf: (call) => positionOf(call, sort),
      moving: {
        idOf: (call) => `${call.session_id} ${call.key}`,
        headOf: (first) => (order === '-time' ? [first.time + 1, '', ''] : undefined),
        // Its tool span has yet to come.
        isUnsettled: (call) => call.duration_ms === null,
      },
    });
    const warnings = await retentionWarnings(store, selection.from < (await store.watermark()));
    return { rows: page.map(callRow), next_cursor, warnings };
  },
});

const positionOf = (call: StoredCall, sort: CallPage['sort']): [number, string, string] => [
  call[sort] ?? 0,
  call.key,
  call.session_id ?? '',
];

/** A page of the calls that also pass tests which no store can apply. */
async function sifted(
  store: StoreReader,
  selection: Selection,
  page: CallPage,
  tests: ((call: StoredCall) => boolean)[],
) {
  if (tests.length === 0) return store.calls(selection, page);
  const found: StoredCall[] = [];
  for (let { after } = page; found.length < page.limit; ) {
    const batch = await store.calls(selection, { ...page, after, limit: SIFTED_AT_ONCE });
    found.push(...batch.filter((call) => tests.every((passes) => passes(call))));
    if (batch.length < SIFTED_AT_ONCE) break;
    after = positionOf(batch.at(-1) as StoredCall, page.sort);
  }
  return found.slice(0, page.limit);
}
