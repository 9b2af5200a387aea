import { Option } from 'commander';
import type { Config } from '../../config/options.ts';
import type { Advice } from '../../insights/advice/advice.ts';
import type { Outcome } from '../../insights/advice/outcome.ts';
import type { Simulation } from '../../insights/advice/simulate.ts';
import { invalid } from '../../runtime/problem.ts';
import { adviceText } from '../advice/advice-text.ts';
import { type ApplyFlags, applyFlags } from '../advice/apply-flags.ts';
import { outcomeText } from '../advice/outcome-text.ts';
import { simulationText } from '../advice/simulation-text.ts';
import { ask, askJson, type Query, type SelectionFlags, selectionFlags, selectionQuery } from '../ask.ts';
import { command, formatOption, READ_OPTIONS, repeated } from '../command.ts';
import { printable } from '../terminal.ts';

type Flags = SelectionFlags &
  ApplyFlags &
  Partial<Record<'minPrompts' | 'maxRejectionRate' | 'minRefusals' | 'limit' | 'adopted', string>> &
  Partial<Record<'settings' | 'simulate' | 'command' | 'failOn', string[]>> &
  Partial<Record<'merge' | 'personal' | 'modes' | 'undo' | 'outcome', true>> & {
    format: string;
    audit?: true | string[];
  };

const FOR_PROPOSING = ['minPrompts', 'maxRejectionRate', 'minRefusals', 'personal', 'modes', 'apply'];

export const advice = command<Flags>({
  name: 'advice',
  summary: 'Propose, apply, replay and audit permission rules, and see whether they worked',
  options: READ_OPTIONS,
  flags: [
    ...selectionFlags(),
    new Option('--settings <files...>', 'The settings in force (default with --personal and --apply: your own)'),
    new Option('--personal', 'Ask for the evidence that one person can have: three approvals, and no refusal'),
    new Option('--modes', 'Also propose the permission mode acceptEdits'),
    new Option('--min-prompts <count>', 'The fewest answers that a rule is proposed on (default: 25)'),
    new Option(
      '--max-rejection-rate <rate>',
      "The most that a rule's rejection rate may be, with 95% confidence (default: 0.1)",
    ),
    new Option('--min-refusals <count>', 'The fewest refusals that make a candidate for a deny rule (default: 3)'),
    ...applyFlags(),
    new Option('--undo', 'Take out what the last --apply added').conflicts([...FOR_PROPOSING, 'simulate', 'outcome']),
    new Option('--simulate <files...>', 'Replay history under these settings files').conflicts([
      ...FOR_PROPOSING,
      'settings',
    ]),
    new Option('--merge', 'With --simulate: the files add to the rules that were in force'),
    new Option('--command <command>', 'With --simulate: judge this, and not history; may be repeated').argParser(
      repeated,
    ),
    new Option('--outcome', 'Show whether the last --apply worked, or --settings since --adopted').conflicts([
      ...FOR_PROPOSING,
      'simulate',
    ]),
    new Option('--adopted <time>', 'With --outcome: when the settings took effect'),
    new Option('--audit [files...]', 'Audit these settings files, or those in force here').conflicts([
      ...FOR_PROPOSING,
      'settings',
      'simulate',
      'outcome',
      'undo',
    ]),
    new Option('--fail-on <findings...>', 'With --audit: the findings that exit with 1 (default: all but unused)'),
    new Option('--limit <rows>', 'The most rules, refused calls or people to show'),
    formatOption('table', 'settings', 'unattended', 'json', 'csv'),
  ],
  async run(config, flags) {
    const { simulate, outcome, apply, format } = flags;
    if (flags.failOn && !flags.audit) throw invalid('--fail-on goes with --audit');
    if (flags.audit) {
      const { auditSettings } = await import('../audit-settings.ts');
      const files = flags.audit === true ? [] : flags.audit;
      return auditSettings(config, selectionQuery(flags), { files, failOn: flags.failOn, format });
    }
    if (!simulate && (flags.merge || flags.command)) throw invalid('--merge and --command go with --simulate');
    if (!outcome && flags.adopted) throw invalid('--adopted goes with --outcome');
    if (!apply && flags.into) throw invalid('--into goes with --apply');
    if (apply && format !== 'table') throw invalid('--apply prints no other format; leave out --format');
    if ((simulate || outcome) && (format === 'settings' || format === 'unattended')) {
      throw invalid(`--format ${format} prints advice; leave out --${simulate ? 'simulate' : 'outcome'}`);
    }
    if (flags.undo) return (await import('../advice/apply.ts')).undoAdvice(flags);
    if (outcome) return showOutcome(config, flags);
    if (!simulate) return propose(config, flags);
    const body = { layers: await layersIn(simulate), commands: flags.command };
    await show<Simulation>(config, flags, ['/advice/simulate', { merge: flags.merge && 'true' }, body], (answer) =>
      simulationText(answer, flags.merge ?? false),
    );
  },
});

/** Prints an answer as `--format` asks. Gives it back unless that is JSON or CSV. */
async function show<Answer extends { warnings: string[] }>(
  config: Config,
  flags: Flags,
  [path, own, body]: [path: string, query: Query, body: unknown],
  textOf: (answer: Answer) => string,
): Promise<Answer | undefined> {
  const { format, limit } = flags;
  const query = { ...selectionQuery(flags), limit, ...own };
  if (format === 'json' || format === 'csv') {
    console.log((await ask(config, path, { ...query, format }, body)).trimEnd());
    return undefined;
  }
  const answer = await askJson<Answer>(config, path, query, body);
  console.log(textOf(answer));
  for (const warning of answer.warnings) console.error(printable(warning));
  return answer;
}

async function propose(config: Config, flags: Flags): Promise<void> {
  const { format, apply, settings, personal } = flags;
  const query = {
    min_prompts: flags.minPrompts,
    max_rejection_rate: flags.maxRejectionRate,
    min_refusals: flags.minRefusals,
    personal: personal && 'true',
    modes: flags.modes && 'true',
  };
  const body = settings || personal || apply ? { layers: await layersIn(settings) } : undefined;
  const answer = await show<Advice>(config, flags, [body ? '/advice/propose' : '/advice', query, body], (each) =>
    format === 'table'
      ? adviceText(each, apply !== undefined) + (apply ? '\n' : '')
      : JSON.stringify((format === 'settings' ? each : each.unattended).settings, null, 2),
  );
  if (answer && apply) await (await import('../advice/apply.ts')).applyAdvice(answer, flags);
}

async function showOutcome(config: Config, flags: Flags): Promise<void> {
  const last = flags.settings ? undefined : (await import('../advice/apply.ts')).adoptions().at(-1);
  const adopted = flags.adopted ?? last?.time;
  if (!adopted) throw invalid('--outcome needs --adopted, unless the rules came from --apply');
  const applied = last?.edits.map(({ added }) => ({ permissions: added }));
  const layers = applied ?? (await layersIn(flags.settings));
  await show<Outcome>(config, flags, ['/advice/outcome', { adopted }, { layers }], outcomeText);
}

/** Without files, the settings in force here. */
async function layersIn(files: readonly string[] | undefined) {
  const { layersOf, readSettingsFile, settingsInForce } = await import('../settings-in-force.ts');
  if (files) return layersOf(files.map((file) => readSettingsFile(file)));
  const found = settingsInForce();
  for (const { fault } of found) if (fault) console.error(printable(fault));
  return layersOf(found.filter(({ fault }) => !fault));
}
