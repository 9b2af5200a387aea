import { CLOCK_SKEW_MS } from '../../calls/limits.ts';
import { isoTime } from '../asking/time-range.ts';
import type { Check } from './finding.ts';

export const checkClocks: Check = ({ summary, now }) => {
  const last = Math.max(0, ...summary.records.map((each) => each.last));
  if (last <= now + CLOCK_SKEW_MS) return [];
  return [
    {
      code: 'clock_ahead',
      level: 'note',
      message: `Some records are dated as late as ${isoTime(last)}: a client's clock is ahead, or this machine's is behind. Answers leave them out until their time comes.`,
      fix: `Set that clock. To see whose it is: /api/v1/stats?group_by=user&from=now&to=${isoTime(last + 1)}`,
    },
  ];
};
