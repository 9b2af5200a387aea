import Type from 'typebox';
import { CALL_DIMENSIONS } from '../calls/dimensions.ts';
import { ratio } from '../calls/measures.ts';
import { POWERSHELL, SHELL_TOOLS } from '../shell/shell-tools.ts';
import { INTERVAL } from './asking/grouping.ts';
import { question } from './asking/question.ts';
import { choice, Figure } from './asking/schemas.ts';
import { ofBash, where } from './asking/selection.ts';
import { MEASURE_COLUMNS, sumOf } from './rows/call-measures.ts';
import { counted } from './rows/in-words.ts';
import { callStats, STATS, STATS_PARAMETERS } from './stats.ts';

export const bashClasses = question({
  path: '/bash/classes',
  summary: 'Bash calls by command class, most calls first',
  dimensions: CALL_DIMENSIONS,
  parameters: {
    shells: Type.Optional(choice(['bash', 'all'], '`all` adds PowerShell calls, by a class derived from their text')),
    ...INTERVAL,
    ...STATS_PARAMETERS,
  },
  answer: Type.Object({ other_share: Figure, unparsed_share: Figure, unknown_share: Figure, ...STATS }),
  columns: () => ['bash_command_class', ...MEASURE_COLUMNS],
  async ask(store, asked) {
    const { query, selection, zone } = asked;
    const shells = where(where(selection, 'tool_name', ...SHELL_TOOLS), 'environment', 'local');
    const { answer, groups } = await callStats(
      store,
      { ...asked, selection: query.shells === 'all' ? shells : ofBash(selection) },
      { by: ['bash_command_class'], buckets: query.interval && { interval: query.interval, zone } },
    );
    // From the groups, which days sealed by format 1 have too.
    const shareOf = (name: string) => {
      const calls = groups.reduce((sum, { values, tally }) => sum + (values[0] === name ? tally.counts().calls : 0), 0);
      return ratio(calls, answer.total.calls);
    };
    const { rows, warnings, ...head } = answer;
    const others = sumOf((await store.tallyCalls(where(shells, 'tool_name', POWERSHELL), { by: [] })).groups).counts()
      .calls;
    if (others > 0) {
      warnings.push(
        query.shells === 'all'
          ? `The waits of ${counted(others, 'PowerShell call')} include up to 2 s of parsing each, which no source separates.`
          : `This leaves out ${counted(others, 'PowerShell call')}: shells=all adds them.`,
      );
    }
    const shares = { other_share: shareOf('other'), unparsed_share: shareOf('unparsed') };
    return { ...head, ...shares, unknown_share: shareOf('unknown'), rows, warnings };
  },
});
