import { Option } from 'commander';
import type { Advice } from '../../insights/advice/advice.ts';
import type { Simulation } from '../../insights/advice/simulate.ts';
import { invalid } from '../../runtime/problem.ts';
import { adviceText } from '../advice-text.ts';
import { ask, askJson, type SelectionFlags, selectionFlags, selectionQuery } from '../ask.ts';
import { command, formatOption, READ_OPTIONS, repeated } from '../command.ts';
import { simulationText } from '../simulation-text.ts';
import { printable } from '../terminal.ts';

type Flags = SelectionFlags &
  Partial<Record<'minPrompts' | 'maxRejectionRate' | 'minRefusals' | 'limit', string>> &
  Partial<Record<'settings' | 'simulate' | 'command' | 'failOn', string[]>> & { audit?: true | string[] } & Partial<
    Record<'merge' | 'personal' | 'modes', true>
  > & { format: string };

const FOR_PROPOSING = ['settings', 'minPrompts', 'maxRejectionRate', 'minRefusals', 'personal', 'modes'];

export const advice = command<Flags>({
  name: 'advice',
  summary: 'Propose permission rules, audit those in force, or replay history under a settings file',
  options: READ_OPTIONS,
  flags: [
    ...selectionFlags(),
    new Option('--settings <files...>', 'The settings that are in force; only additions are proposed'),
    new Option('--personal', 'Ask for the evidence that one person can have: three approvals, and no refusal'),
    new Option('--modes', 'Also propose the permission mode acceptEdits'),
    new Option('--min-prompts <count>', 'The fewest answers that a rule is proposed on (default: 25)'),
    new Option(
      '--max-rejection-rate <rate>',
      "The most that a rule's rejection rate may be, with 95% confidence (default: 0.1)",
    ),
    new Option('--min-refusals <count>', 'The fewest refusals that make a candidate for a deny rule (default: 3)'),
    new Option('--simulate <files...>', 'Replay history under these settings files').conflicts(FOR_PROPOSING),
    new Option('--merge', 'With --simulate: the files add to the rules that were in force'),
    new Option('--command <command>', 'With --simulate: judge this, and not history; may be repeated').argParser(
      repeated,
    ),
    new Option('--audit [files...]', 'Audit these settings files, or those in force here').conflicts([
      ...FOR_PROPOSING,
      'simulate',
    ]),
    new Option('--fail-on <findings...>', 'With --audit: the findings that exit with 1 (default: all but unused)'),
    new Option('--limit <rows>', 'The most rules, or refused calls, to show'),
    formatOption('table', 'settings', 'unattended', 'json', 'csv'),
  ],
  async run(config, flags) {
    const { simulate, format } = flags;
    if (!simulate && (flags.merge || flags.command)) throw invalid('--merge and --command go with --simulate');
    if (flags.failOn && !flags.audit) throw invalid('--fail-on goes with --audit');
    if (flags.audit) {
      const { auditSettings } = await import('../audit-settings.ts');
      const files = flags.audit === true ? [] : flags.audit;
      return auditSettings(config, selectionQuery(flags), { files, failOn: flags.failOn, format });
    }
    const isSettings = format === 'settings' || format === 'unattended';
    if (simulate && isSettings) throw invalid(`--format ${format} prints advice; leave out --simulate`);
    const { path, query, body } = await requestOf(flags);
    if (format === 'json' || format === 'csv')
      return console.log((await ask(config, path, { ...query, format }, body)).trimEnd());

    const answer = await askJson<Advice & Simulation>(config, path, query, body);
    if (isSettings) console.log(JSON.stringify((format === 'settings' ? answer : answer.unattended).settings, null, 2));
    else console.log(simulate ? simulationText(answer, flags.merge ?? false) : adviceText(answer));
    for (const warning of answer.warnings) console.error(printable(warning));
  },
});

async function requestOf(flags: Flags) {
  const query = { ...selectionQuery(flags), limit: flags.limit };
  if (flags.simulate) {
    const body = { layers: await layersIn(flags.simulate), commands: flags.command };
    return { path: '/advice/simulate', query: { ...query, merge: flags.merge && 'true' }, body };
  }
  const thresholds = {
    min_prompts: flags.minPrompts,
    max_rejection_rate: flags.maxRejectionRate,
    min_refusals: flags.minRefusals,
    personal: flags.personal && 'true',
    modes: flags.modes && 'true',
  };
  const body = flags.settings && { layers: await layersIn(flags.settings) };
  return { path: body ? '/advice/propose' : '/advice', query: { ...query, ...thresholds }, body };
}

async function layersIn(files: readonly string[]) {
  const { layersOf, readSettingsFile } = await import('../settings-in-force.ts');
  return layersOf(files.map((file) => readSettingsFile(file)));
}
