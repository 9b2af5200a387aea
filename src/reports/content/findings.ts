import { ratio } from '../../calls/measures.ts';
import { MIN_SAMPLE, RATE_SAMPLES } from '../../insights/comparing/chance.ts';
import { type Finding, prioritiesIn } from '../../insights/priorities/priorities.ts';
import { toldRate } from '../../insights/rows/as-told.ts';
import { counted, formatCount, formatDuration, formatRate, quoted } from '../../insights/rows/in-words.ts';
import { rateChanges } from './rate-changes.ts';
import type { ClassRow, Compared, Figures, Report } from './report.ts';

const MOST_FINDINGS = 5;
/** From here on, a prompt is a formality. */
const NEARLY_ALWAYS = 0.95;

type Finder = (figures: Figures) => Finding | Finding[] | undefined;

export const largest = <Row>(rows: readonly Row[], size: (row: Row) => number | null): Row[] =>
  rows.filter((row) => (size(row) ?? 0) > 0).sort((a, b) => (size(b) ?? 0) - (size(a) ?? 0));

const longestWait: Finder = ({ classes, total, all_tools }) => {
  const [row] = largest(classes, ({ lost_ms }) => lost_ms);
  if (!row) return;
  const { bash_command_class: subject, prompt_wait_ms: wait, approval_rate } = row;
  const lost = row.lost_ms ?? 0;
  const shareOf = (base: Compared) => formatRate(ratio(lost, base.lost_ms ?? 0));
  const ofAll = all_tools.lost_ms === total.lost_ms ? '' : `, and ${shareOf(all_tools)} of that at prompts of any tool`;
  const approved = `They approved ${formatRate(approval_rate)} of the prompts that they answered`;
  return {
    code: 'longest_wait',
    subject,
    figure: lost,
    sample: wait.count,
    text: `Of Bash commands, ${quoted(subject)} cost people most: ${formatDuration(lost)} over ${counted(wait.count, 'prompt')}, ${shareOf(total)} of the time lost at Bash prompts${ofAll}.`,
    action:
      approval_rate === null
        ? 'None of these prompts was answered: look for sessions that run unattended.'
        : approval_rate >= NEARLY_ALWAYS
          ? `${approved}, so look here first for narrow allow rules.`
          : `${approved}, so allow only the commands that nobody refused.`,
  };
};

const mixedUp: Finder = ({ mixups }) => {
  if (!mixups?.mixup_rate) return;
  const { mixup_rate, mixed_up_calls, calls, previous, services } = mixups;
  const before = previous && previous.calls >= MIN_SAMPLE ? `, against ${formatRate(previous.mixup_rate)} before` : '';
  const subject = services[0]?.service ?? null;
  return {
    code: 'mixups',
    subject,
    figure: mixup_rate,
    sample: calls,
    text: `The model lost track of its two computers in ${formatCount(mixed_up_calls)} of ${counted(calls, 'Claude SDK call')} (${formatRate(mixup_rate)})${before}.`,
    action: `Add the report's paragraph on the two computers to the system prompt${subject ? ` of ${quoted(subject)}` : ''}.`,
  };
};

const undecided: Finder = ({ total: { calls, prompt_unknown } }) =>
  prompt_unknown < calls / 5
    ? undefined
    : {
        code: 'decider_unknown',
        subject: null,
        figure: prompt_unknown / calls,
        sample: calls,
        text: `For ${formatRate(prompt_unknown / calls)} of ${counted(calls, 'Bash call')}, the telemetry does not say whether anyone was asked.`,
        action: 'Close the gaps in the data before you change a rule on these figures.',
      };

const firstSeen: Finder = ({ new_classes, total: { calls } }) => {
  const [first, ...more] = new_classes ?? [];
  if (!first) return;
  const others = more.length > 0 ? ` So did ${counted(more.length, 'more class', 'more classes')}.` : '';
  return {
    code: 'new_class',
    subject: first.bash_command_class,
    figure: first.calls,
    sample: calls,
    text: `${quoted(first.bash_command_class)} appeared for the first time, in ${formatCount(first.calls)} of ${counted(calls, 'Bash call')}.${others}`,
    action: 'Check that your permission rules treat these commands as you intend.',
  };
};

/** The class with the most of something, among those where it is common. */
const worst =
  (code: string, rate: 'blocked_rate' | 'failure_rate', what: string, least: number, action: string): Finder =>
  ({ classes }) => {
    const rateOf = (row: ClassRow) => (rate === 'blocked_rate' ? toldRate(row[rate], row) : row[rate]) ?? 0;
    const isCommon = (row: ClassRow) => RATE_SAMPLES[rate](row) >= MIN_SAMPLE && rateOf(row) >= least;
    const countOf = (row: ClassRow) => (rate === 'blocked_rate' ? row.blocked : row.failed);
    const [row] = largest(classes.filter(isCommon), countOf);
    if (!row) return;
    const [subject, sample] = [row.bash_command_class, RATE_SAMPLES[rate](row)];
    const text = `${formatCount(countOf(row))} of ${formatCount(sample)} ${quoted(subject)} calls ${what} (${formatRate(row[rate])}).`;
    return { code, subject, figure: row[rate] ?? 0, sample, text, action };
  };

const unclassed: Finder = ({ other_share, unparsed_share, total: { calls } }) => {
  const figure = (other_share ?? 0) + (unparsed_share ?? 0);
  if (figure < 0.15) return;
  return {
    code: 'unclassed',
    subject: null,
    figure,
    sample: calls,
    text: `${formatRate(figure)} of ${counted(calls, 'Bash call')} are “other” or “unparsed”, so their class says nothing of what ran.`,
    action: '“/api/v1/bash/programs” names the programs inside them, where command text is sent.',
  };
};

/** After the priorities: what changed, what costs most, and then what is merely so. */
const FINDERS: readonly Finder[] = [
  undecided,
  (figures) => rateChanges(figures).slice(0, 2),
  longestWait,
  mixedUp,
  firstSeen,
  worst(
    'most_blocked',
    'blocked_rate',
    'were blocked',
    0.05,
    'If the blocks are meant, say so in CLAUDE.md, so that Claude stops trying.',
  ),
  worst(
    'most_failed',
    'failure_rate',
    'that ran failed',
    0.1,
    'A failing test counts too. If that is not the cause, put the right commands in CLAUDE.md.',
  ),
  unclassed,
];

export function findingsIn(figures: Figures): Pick<Report, 'findings' | 'priorities'> {
  const told = new Set<string>();
  const isNews = ({ code, subject }: Finding) => {
    const key = `${/block|fail/.exec(code)?.[0] ?? code} ${subject}`;
    return !told.has(key) && told.add(key);
  };
  const first = prioritiesIn(figures);
  const more = FINDERS.flatMap((finder) => finder(figures) ?? []).filter(
    (each) => each.sample >= MIN_SAMPLE && isNews(each),
  );
  return { findings: [...first, ...more].slice(0, MOST_FINDINGS), priorities: first.length };
}

/** The first finding, or why there is none. */
export function headlineOf({ findings: [first], total: { calls, previous } }: Report): string {
  if (first) return first.text;
  const before = previous?.calls ? ` The period before had ${formatCount(previous.calls)}.` : '';
  if (calls === 0) return `There were no Bash calls in this period.${before}`;
  return calls < MIN_SAMPLE
    ? `There ${calls === 1 ? 'was' : 'were'} only ${counted(calls, 'Bash call')} in this period, too few for a finding.`
    : `Nothing stands out in ${counted(calls, 'Bash call')}. A finding needs a sample of ${MIN_SAMPLE}.`;
}
