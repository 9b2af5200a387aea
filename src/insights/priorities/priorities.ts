import Type, { type Static } from 'typebox';
import { CALL_DIMENSIONS } from '../../calls/dimensions.ts';
import { RISKS, type Risk } from '../../shell/programs/entry.ts';
import { BASH } from '../../shell/shell-tools.ts';
import { localCalls } from '../advice/history.ts';
import { totalsOf } from '../advice/saving.ts';
import { retentionWarnings } from '../asking/grouping.ts';
import { question } from '../asking/question.ts';
import { nullable, PERIOD, Warnings } from '../asking/schemas.ts';
import { periodOf } from '../asking/time-range.ts';
import { MIN_SAMPLE } from '../comparing/chance.ts';
import { gapInWords } from '../comparing/versions.ts';
import type { Measures } from '../rows/call-measures.ts';
import { counted, formatCount, formatDuration, formatRate, quoted } from '../rows/in-words.ts';
import { type Evidence, evidenceOf } from './evidence.ts';

const MOST_PRIORITIES = 3;
const LEAST_HOOK_MS = 10_000;
const LEAST_FAILURES = 3;

export const Finding = Type.Object({
  code: Type.String({ description: 'Stable, for programs' }),
  subject: nullable(Type.String(), 'The class, rule, risk, program, version, hook or service that it is about'),
  text: Type.String({ description: 'What was found, with its figure and sample size' }),
  action: Type.String({ description: 'What to do about it' }),
  figure: Type.Number(),
  sample: Type.Integer(),
  where: Type.Optional(
    Type.Record(Type.String(), Type.Array(Type.String()), {
      description: 'More filters, which select the calls behind it',
    }),
  ),
});
export type Finding = Static<typeof Finding>;

/** With the measures of the Bash calls, and of all calls. */
type Figures = Evidence & Record<'total' | 'all_tools', Measures>;

export const RAN_UNASKED = { decision: ['accept'], decided_by: ['classifier', 'hook', 'config'] };
const BASH_CALLS = { tool_name: [BASH], environment: ['local'] };

/** The gravest first. The other risks are part of many a day's work, and so come after what saves time. */
const GRAVE: readonly string[] = [
  'runs_download',
  'changes_permissions',
  'reads_secrets',
  'leaves_sandbox',
  'escalates',
  'discards_work',
] satisfies Risk[];

const unaskedRisks = ({ risks }: Figures): Finding[] =>
  risks.rows.flatMap(({ risk, ran_unasked, calls }) =>
    ran_unasked
      ? {
          code: 'risk_unasked',
          subject: risk,
          figure: ran_unasked,
          sample: calls,
          text: `${formatCount(ran_unasked)} of ${counted(calls, 'call')} with the risk ${quoted(risk)} ran with nobody asked. Such a call ${RISKS[risk as Risk].replace(/^./, (first) => first.toLowerCase())}.`,
          action: 'Read those calls, and add an ask or deny rule for any that should not have run.',
          where: { risk: [risk], ...RAN_UNASKED },
        }
      : [],
  );

const bypassed = ({ bypass_calls, mode_unknown_calls, total: { calls } }: Figures): Finding[] =>
  bypass_calls
    ? [
        {
          code: 'bypass_permissions',
          subject: null,
          figure: bypass_calls / calls,
          sample: calls,
          text: `${mode_unknown_calls > 0 ? 'At least ' : ''}${formatCount(bypass_calls)} of ${counted(calls, 'Bash call')} (${formatRate(bypass_calls / calls)}) ran in “bypassPermissions” mode.`,
          action: 'If that was outside a sandbox, set “permissions.disableBypassPermissionsMode” in managed settings.',
          where: { ...BASH_CALLS, permission_mode: ['bypassPermissions'] },
        },
      ]
    : [];

const badVersion = ({ versions }: Figures): Finding[] =>
  versions.slice(0, 1).map(({ version, value, sample }) => ({
    code: 'bad_version',
    subject: version,
    figure: value,
    sample,
    text: versions.flatMap((gap) => (gap.version === version ? gapInWords(gap) : [])).join(' '),
    action: 'Look at what changed in that version, or in the work of those who use it, before more people move to it.',
    where: { ...BASH_CALLS, version: [version] },
  }));

/** Only the first: a later rule saves what it does only on top of those before it. */
const bestRule = ({ rules }: Figures): Finding[] =>
  (rules ?? []).slice(0, 1).flatMap(({ rule, prompts, lost_ms, approval_rate, sample_size }) =>
    prompts > 0
      ? {
          code: 'best_rule',
          subject: rule,
          figure: lost_ms,
          sample: sample_size,
          text: `Allowing ${quoted(rule)} would have saved up to ${counted(prompts, 'prompt')} and ${formatDuration(lost_ms)}; people approved ${formatRate(approval_rate)} of the ${formatCount(sample_size)} that they answered.`,
          action:
            'Review what it lets through with “toolscope advice”, which also gives the ask rules that must go with it.',
        }
      : [],
  );

function slowHooks({ hooks, all_tools: { lost_ms } }: Figures): Finding[] {
  if (!hooks || hooks.total.runs < MIN_SAMPLE) return [];
  const took = hooks.total.duration_ms.total;
  if (took < Math.max(LEAST_HOOK_MS, (lost_ms ?? 0) / 2)) return [];
  const prompts = lost_ms === null ? '' : `, and prompts of any tool ${formatDuration(lost_ms)}`;
  return hooks.rows.slice(0, 1).map(({ hook_name, duration_ms, runs }) => ({
    code: 'slow_hooks',
    subject: hook_name,
    figure: duration_ms.total,
    sample: runs,
    text: `Hooks took ${hooks.is_cut ? 'at least ' : ''}${formatDuration(took)} over ${counted(hooks.total.runs, 'run')}${prompts}. ${quoted(hook_name)} took ${formatDuration(duration_ms.total)}.`,
    action: 'Narrow its matcher, or make it quicker: Claude waits for each run.',
  }));
}

const brokenEnvironment = ({ failures }: Figures): Finding[] =>
  failures.rows
    .filter(({ calls }) => calls >= LEAST_FAILURES)
    .slice(0, 1)
    .map(({ failure_cause, program, calls, took_ms, remedy }) => ({
      code: 'broken_environment',
      subject: program,
      figure: took_ms,
      sample: calls,
      text: `${counted(calls, 'call')}${program ? ` of ${quoted(program)}` : ''} failed with ${quoted(failure_cause)}, and took ${formatDuration(took_ms)}.`,
      action: remedy,
    }));

/**
 * What is most worth doing, in this order: the one gravest danger, a bad client version, what saves time by how much it
 * saves, and then the other dangers. So a long list of risks does not crowd out the rest.
 */
export function prioritiesIn(figures: Figures): Finding[] {
  const unasked = unaskedRisks(figures);
  const grave = GRAVE.flatMap((risk) => unasked.filter(({ subject }) => subject === risk));
  const dangers = [...grave.slice(0, 1), ...bypassed(figures), ...grave.slice(1)];
  const savings = [bestRule, slowHooks, brokenEnvironment].flatMap((find) => find(figures));
  return [
    ...dangers.slice(0, 1),
    ...badVersion(figures),
    ...savings.sort((a, b) => b.figure - a.figure),
    ...dangers.slice(1),
    ...unasked.filter((finding) => !grave.includes(finding)),
  ].slice(0, MOST_PRIORITIES);
}

export const priorities = question({
  path: '/priorities',
  summary: 'The three things most worth doing, with which a report also opens',
  dimensions: CALL_DIMENSIONS,
  parameters: {
    personal: Type.Boolean({ default: false, description: 'Proposes rules as `/advice` does for one person' }),
  },
  answer: Type.Object({ ...PERIOD, rows: Type.Array(Finding), warnings: Warnings }),
  async ask(store, asked) {
    const { isPartial, ...totals } = await totalsOf(store, localCalls(asked.selection));
    const rows = prioritiesIn({ ...totals, ...(await evidenceOf(store, asked, asked.query.personal)) });
    const isPruned = isPartial || asked.selection.from < (await store.watermark());
    return { ...periodOf(asked.selection, asked.zone), rows, warnings: await retentionWarnings(store, isPruned) };
  },
});
