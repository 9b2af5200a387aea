import { filtersInWords } from '../asking/limits.ts';
import type { Check, Finding } from './finding.ts';

/** What a limited token keeps the other checks from seeing, and whether it sees anything at all. */
export const checkLimits: Check = ({ summary, limits }) => {
  if (!limits) return [];
  const { filters, aggregates } = limits;
  const unchecked: Finding = {
    code: 'not_checked',
    level: 'note',
    message: `This token cannot see refused exports${aggregates ? ', rejected records, single senders, command text or the Claude SDK' : ' or rejected records'}, so those were not checked.`,
    fix: 'Whoever runs the service can check them with `toolscope doctor`.',
  };
  if (summary.records.length > 0) return [unchecked];
  const where = filters.length > 0 ? ` with ${filtersInWords(filters)}` : '';
  const when = aggregates ? ` on a day that has ended and has ${aggregates.minPeople} people or more` : '';
  const spelling = filters.length > 0 ? "the spelling of this token's filter, and " : '';
  return [
    {
      code: 'nothing_in_limits',
      level: 'problem',
      message: `This token sees nothing: there is no call${where}${when}.`,
      fix: `Ask whoever runs the service to check ${spelling}that those people send telemetry.`,
    },
    unchecked,
  ];
};
