import Type, { type Static } from 'typebox';
import { ratesOf } from '../../calls/measures.ts';
import type { Selection, StoreReader } from '../../store/contract.ts';
import type { Limits } from '../asking/limits.ts';
import { choice } from '../asking/schemas.ts';
import { ofBash, where } from '../asking/selection.ts';
import { sumOf } from '../rows/call-measures.ts';
import { formatCount, formatRate, quoted } from '../rows/in-words.ts';
import { beyondChance, countsWithout, differsAcrossSessions, MIN_SAMPLE, RATE_SAMPLES } from './chance.ts';

/** A version is at fault from this many times the others' rate, if it is also `LEAST_GAP` above it. */
const VERSION_FACTOR = 2;
const LEAST_GAP = 0.02;
const MOST_VERSIONS = 50;

/** Prompt and block rates are left out: they follow the mode and the entry point, which go with the version. */
const RATES = {
  failure_rate: 'that ran failed',
  unparsed_share: 'with a class are “unparsed”',
  other_share: 'with a class are “other”',
};
type Rate = keyof typeof RATES;
const RATE_NAMES = Object.keys(RATES) as Rate[];

export const VersionGap = Type.Object({
  version: Type.String(),
  rate: choice(RATE_NAMES, 'Of Bash calls'),
  value: Type.Number(),
  sample: Type.Integer(),
  others: Type.Number({ description: 'The same rate on all other versions, in the same period' }),
  others_sample: Type.Integer(),
});
export type VersionGap = Static<typeof VersionGap>;

export const gapInWords = ({ version, rate, value, sample, others, others_sample }: VersionGap): string =>
  `On version ${quoted(version)}, ${formatRate(value)} of ${formatCount(sample)} Bash calls ${RATES[rate]}, against ${formatRate(others)} of ${formatCount(others_sample)} on other versions.`;

/** Each version against the others, wherever both have a sample; the gaps that account for most calls first. */
export async function compareVersions(store: StoreReader, selection: Selection, limits: Limits | undefined) {
  const bash = ofBash(selection);
  const byVersion = async (of: Selection) => {
    const groups = (await store.tallyCalls(of, { by: ['version'] })).groups
      .filter(({ values }) => values[0] !== null)
      .sort((a, b) => b.tally.counts().calls - a.tally.counts().calls)
      .slice(0, MOST_VERSIONS);
    return { of, groups, all: sumOf(groups).counts(), versions: groups.map(({ values }) => values[0] as string) };
  };
  const every = await byVersion(bash);
  // A version that sends no class would make every other look worse.
  const classed =
    every.versions.length > 1 ? await byVersion(where(bash, 'class_source', 'reported', 'derived')) : every;

  const gaps: { gap: VersionGap; factor: number; isFault: boolean }[] = [];
  for (const rate of RATE_NAMES) {
    const { of, groups, all, versions } = rate === 'failure_rate' ? every : classed;
    const sampled = (counts: typeof all) => ({
      value: ratesOf(counts, false)[rate] ?? 0,
      sample: RATE_SAMPLES[rate](counts),
    });
    for (const { values, tally } of groups) {
      const version = values[0] as string;
      const [own, others] = [sampled(tally.counts()), sampled(countsWithout(all, tally.counts()))];
      if (Math.min(own.sample, others.sample) < MIN_SAMPLE) continue;
      const factor = own.value - others.value < LEAST_GAP ? 1 : own.value / (others.value || 1 / others.sample);
      const rest = versions.filter((each) => each !== version);
      const sides = [where(of, 'version', version), where(of, 'version', ...rest)] as const;
      const isFault =
        factor > VERSION_FACTOR &&
        beyondChance(own, others) &&
        (await differsAcrossSessions(store, rate, sides, limits));
      gaps.push({
        gap: { version, rate, ...own, others: others.value, others_sample: others.sample },
        factor,
        isFault,
      });
    }
  }
  const callsIn = ({ value, others, sample }: VersionGap) => (value - others) * sample;
  return { versions: every.versions, gaps: gaps.sort((a, b) => callsIn(b.gap) - callsIn(a.gap)) };
}
