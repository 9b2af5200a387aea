import Type from 'typebox';
import { CALL_DIMENSIONS } from '../calls/dimensions.ts';
import { ratio } from '../calls/measures.ts';
import { INTERVAL } from './asking/grouping.ts';
import { question } from './asking/question.ts';
import { Figure } from './asking/schemas.ts';
import { ofBash } from './asking/selection.ts';
import { MEASURE_COLUMNS } from './rows/call-measures.ts';
import { callStats, STATS, STATS_PARAMETERS } from './stats.ts';

export const bashClasses = question({
  path: '/bash/classes',
  summary: 'Bash calls by command class, most calls first',
  dimensions: CALL_DIMENSIONS,
  parameters: { ...INTERVAL, ...STATS_PARAMETERS },
  answer: Type.Object({ other_share: Figure, unparsed_share: Figure, unknown_share: Figure, ...STATS }),
  columns: () => ['bash_command_class', ...MEASURE_COLUMNS],
  async ask(store, asked) {
    const { query, selection, zone } = asked;
    const { answer, groups } = await callStats(
      store,
      { ...asked, selection: ofBash(selection) },
      { by: ['bash_command_class'], buckets: query.interval && { interval: query.interval, zone } },
    );
    // From the groups, which days sealed by format 1 have too.
    const shareOf = (name: string) => {
      const calls = groups.reduce((sum, { values, tally }) => sum + (values[0] === name ? tally.counts().calls : 0), 0);
      return ratio(calls, answer.total.calls);
    };
    const { rows, warnings, ...head } = answer;
    const shares = { other_share: shareOf('other'), unparsed_share: shareOf('unparsed') };
    return { ...head, ...shares, unknown_share: shareOf('unknown'), rows, warnings };
  },
});
