import type { Damage, StoreReader } from '../../store/contract.ts';
import { FAULTS, type Fault } from '../../store/faults.ts';
import { RETENTION_CLOCK, UNSCRUBBED } from '../../store/own-documents.ts';
import { isFarOff, probationOf, type RetentionClock } from '../../store/retention-clock.ts';
import { DAY } from '../../store/tallies/time-buckets.ts';
import { isoTime } from '../asking/time-range.ts';
import { counted, formatRate } from '../rows/in-words.ts';
import type { Check, Finding } from './finding.ts';

/** What the store itself needs from whoever runs it. */
export async function storeFindings(store: StoreReader): Promise<Finding[]> {
  const findings: Finding[] = [];
  const [stored] = await store.documents(RETENTION_CLOCK.kind);
  const clock: RetentionClock | undefined = stored && JSON.parse(stored.body);
  if (clock && isFarOff(clock)) {
    const { by, held } = clock.jump;
    const days = (ms: number) => counted(Math.ceil(Math.abs(ms) / DAY), 'day');
    findings.push({
      code: 'clock_jumped',
      level: 'note',
      message: `The clock is ${days(by)} ${by > 0 ? 'ahead of' : 'behind'} the time that retention last knew, so retention does not follow it yet.`,
      fix: `If the date is wrong, set it within ${days(probationOf(by) - held)}. If the service was only stopped, nothing is needed.`,
    });
  }
  if ((await store.documents(UNSCRUBBED.kind)).length > 0) {
    findings.push({
      code: 'unscrubbed',
      level: 'note',
      message:
        'Some records were stored under earlier privacy rules or settings, and may hold text that is dropped or masked today.',
      fix: 'Run `toolscope rebuild --scrub` to remove it for good, unless you keep it on purpose.',
    });
  }
  const damaged = await store.damaged();
  if (damaged.length > 0) {
    findings.push({
      code: 'archive_damaged',
      level: 'problem',
      message: describeDamage(damaged),
      fix: 'Check the disk. Figures still count these records, but /events, `export` and a `rebuild` lack them; only a backup has them.',
    });
  }
  return findings;
}

export const checkUpgrade: Check = ({ summary: { upgradedShare } }) =>
  upgradedShare === null
    ? []
    : [
        {
          code: 'upgrading',
          level: 'note',
          message: `Stored history is being upgraded (${formatRate(upgradedShare)} done). Until then its time lost and other new fields are unknown.`,
          fix: 'Leave the service running, or run `toolscope rebuild`.',
        },
      ];

export function describeDamage(damaged: readonly Damage[]): string {
  const named = damaged
    .slice(0, 3)
    .map(
      ({ name, first, last, records }) =>
        `${counted(records, 'record')} of ${name} from ${isoTime(first)} to ${isoTime(last)}`,
    );
  const more = damaged.length > 3 ? `, and ${counted(damaged.length - 3, 'more chunk')}` : '';
  return `The archive is damaged, and these cannot be read: ${named.join('; ')}${more}.`;
}

export const faultFinding = ({ cause, message }: Fault): Finding => ({
  code: cause,
  level: 'problem',
  message: `Exports are told to retry, and lost once their clients give up: ${message}.`,
  fix: FAULTS[cause][1],
});
