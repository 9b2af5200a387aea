import Type from 'typebox';
import { CALL_DIMENSIONS } from '../calls/dimensions.ts';
import { CALL_SORTS, type CallPage, type StoredCall } from '../store/contract.ts';
import { CURSOR, NEXT_CURSOR, pageOf } from './asking/cursor.ts';
import { retentionWarnings } from './asking/grouping.ts';
import { question } from './asking/question.ts';
import { choice, limit, Warnings } from './asking/schemas.ts';
import { CallRow, callRow } from './rows/call-row.ts';

const SORTS = CALL_SORTS.flatMap((name) => [name, `-${name}`]);

export const calls = question({
  path: '/calls',
  summary: 'The calls behind any figure, newest first',
  dimensions: CALL_DIMENSIONS,
  parameters: {
    search: Type.Optional(Type.String({ maxLength: 1024, description: 'Text in the command, in any ASCII case' })),
    sort: Type.Optional(choice(SORTS, 'A leading - puts the largest first. Calls without the value are left out')),
    limit: limit(100, 10_000),
    ...CURSOR,
  },
  answer: Type.Object({ rows: Type.Array(CallRow), ...NEXT_CURSOR, warnings: Warnings }),
  async ask(store, { query, selection }) {
    const { search, sort: order = '-time' } = query;
    const sort = order.replace('-', '') as CallPage['sort'];
    const descending = order !== sort;
    const { page, next_cursor } = await pageOf<StoredCall, [number, string, string]>(query, {
      name: `calls ${order}`,
      like: [0, '', ''],
      read: (after, limit) =>
        store.calls({ ...selection, search: search || undefined }, { sort, descending, limit, after }),
      positionOf: (call) => [call[sort] ?? 0, call.key, call.session_id ?? ''],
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
