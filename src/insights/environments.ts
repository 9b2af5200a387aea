import Type from 'typebox';
import { CALL_DIMENSIONS } from '../calls/dimensions.ts';
import { GROUPING, readGrouping } from './asking/grouping.ts';
import { question } from './asking/question.ts';
import { callStats, STATS, STATS_PARAMETERS } from './stats.ts';

export const environments = question({
  path: '/environments',
  summary: 'Calls by where they ran: local for Claude Code, sandbox or client for the Claude SDK',
  dimensions: CALL_DIMENSIONS,
  parameters: { ...GROUPING, ...STATS_PARAMETERS },
  answer: Type.Object(STATS),
  async ask(store, asked) {
    const query = { ...asked.query, group_by: ['environment', ...(asked.query.group_by ?? [])] };
    return (await callStats(store, asked, readGrouping(query, CALL_DIMENSIONS, asked.zone))).answer;
  },
});
