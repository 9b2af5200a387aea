import { ratio } from '../../calls/measures.ts';
import { MIN_SAMPLE, RATE_SAMPLES } from '../../insights/comparing/chance.ts';
import { gapInWords } from '../../insights/comparing/versions.ts';
import { counted, formatCount, formatDuration, formatRate, quoted } from '../../insights/rows/in-words.ts';
import { rateChanges } from './rate-changes.ts';
import type { ClassRow, Compared, Figures, Finding, Report } from './report.ts';

const MOST_FINDINGS = 5;
/** From here on, a prompt is a formality. */
const NEARLY_ALWAYS = 0.95;
const LEAST_HOOK_MS = 10_000;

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

const bestRule: Finder = ({ rules }) => {
  // A later rule saves what it does only on top of those before it.
  const [best] = rules ?? [];
  if (!best?.prompts) return;
  return {
    code: 'best_rule',
    subject: best.rule,
    figure: best.lost_ms,
    sample: best.sample_size,
    text: `Allowing ${quoted(best.rule)} would have saved up to ${counted(best.prompts, 'prompt')} and ${formatDuration(best.lost_ms)}; people approved ${formatRate(best.approval_rate)} of the ${formatCount(best.sample_size)} that they answered.`,
    action: 'Review what it lets through with “toolscope advice”, which also gives the ask rules that must go with it.',
  };
};

const bypassed: Finder = ({ bypass_calls, mode_unknown_calls, total: { calls } }) =>
  !bypass_calls
    ? undefined
    : {
        code: 'bypass_permissions',
        subject: null,
        figure: bypass_calls / calls,
        sample: calls,
        text: `${mode_unknown_calls > 0 ? 'At least ' : ''}${formatCount(bypass_calls)} of ${counted(calls, 'Bash call')} (${formatRate(bypass_calls / calls)}) ran in “bypassPermissions” mode.`,
        action: 'If that was outside a sandbox, set “permissions.disableBypassPermissionsMode” in managed settings.',
      };

const badVersion: Finder = ({ versions: [gap, ...rest] }) =>
  gap && {
    code: 'bad_version',
    subject: gap.version,
    figure: gap.value,
    sample: gap.sample,
    text: [gap, ...rest.filter(({ version }) => version === gap.version)].map(gapInWords).join(' '),
    action: 'Look at what changed in that version, or in the work of those who use it, before more people move to it.',
  };

const slowHooks: Finder = ({ hooks, all_tools }) => {
  const [slowest] = hooks?.rows ?? [];
  const [took, lost] = [hooks?.total.duration_ms.total ?? 0, all_tools.lost_ms];
  if (!hooks || !slowest || took < Math.max(LEAST_HOOK_MS, (lost ?? 0) / 2)) return;
  const prompts = lost === null ? '' : `, and prompts of any tool ${formatDuration(lost)}`;
  return {
    code: 'slow_hooks',
    subject: slowest.hook_name,
    figure: took,
    sample: hooks.total.runs,
    text: `Hooks took ${hooks.is_cut ? 'at least ' : ''}${formatDuration(took)} over ${counted(hooks.total.runs, 'run')}${prompts}. ${quoted(slowest.hook_name)} took ${formatDuration(slowest.duration_ms.total)}.`,
    action: 'Narrow its matcher, or make it quicker: Claude waits for each run.',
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
    const isCommon = (row: ClassRow) => RATE_SAMPLES[rate](row) >= MIN_SAMPLE && (row[rate] ?? 0) >= least;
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

/** The most pressing first: what changed, what is unguarded, what costs most, and then what is merely so. */
const FINDERS: readonly Finder[] = [
  undecided,
  badVersion,
  (figures) => rateChanges(figures).slice(0, 2),
  longestWait,
  bestRule,
  bypassed,
  slowHooks,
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

export function findingsIn(figures: Figures): Finding[] {
  const told = new Set<string>();
  const isNews = ({ code, subject }: Finding) => {
    const key = `${/block|fail/.exec(code)?.[0] ?? code} ${subject}`;
    return !told.has(key) && told.add(key);
  };
  return FINDERS.flatMap((finder) => finder(figures) ?? [])
    .filter((finding) => finding.sample >= MIN_SAMPLE && isNews(finding))
    .slice(0, MOST_FINDINGS);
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
