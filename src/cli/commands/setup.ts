import { Option } from 'commander';
import type { Config } from '../../config/options.ts';
import { serviceUrl } from '../../config/service-url.ts';
import { invalid } from '../../runtime/problem.ts';
import { clientSettings } from '../../sources/claude-code/client-settings.ts';
import { command } from '../command.ts';
import { planService, planServiceUndo, SERVICE_OPTIONS } from '../setup/plan-service.ts';
import { planSettings, planSettingsUndo } from '../setup/plan-settings.ts';
import { agrees } from '../terminal.ts';

type Flags = Partial<Record<'undo' | 'yes' | 'dryRun' | 'details' | 'replace' | 'service', boolean>> & {
  config?: string;
};

export const setup = command<Flags>({
  name: 'setup',
  summary: 'Point your Claude Code here, and start the service at login',
  options: [...SERVICE_OPTIONS, 'url'],
  flags: [
    new Option('--details', 'Also send command text, which advice needs to name rules'),
    new Option('--replace', 'Take telemetry away from another endpoint'),
    new Option('--no-service', 'Change only the settings; --url implies this'),
    new Option('--undo', 'Reverse it; the database stays'),
    new Option('--dry-run', 'Only show the change'),
    new Option('-y, --yes', 'Do not ask'),
  ],
  async run(config, flags) {
    const planned = flags.undo ? [planSettingsUndo(), planServiceUndo(config)] : await planSetup(config, flags);
    const plans = planned.filter((plan) => plan !== undefined);
    if (plans.length === 0) return console.log(flags.undo ? 'There is nothing to undo.' : 'It is already set up.');
    const lines = plans.flatMap((plan) => plan.lines);
    console.log(`${lines.join('\n') || 'The settings are already in place.'}\n`);
    if (flags.dryRun) return;
    if (lines.length > 0 && !flags.yes && !(await agrees()))
      throw invalid('nothing was changed; answer y, or give --yes');
    for (const plan of plans) await plan.apply();
    console.log(
      `Done. Restart Claude Code for it to take effect.${flags.undo ? '' : ' `toolscope setup --undo` reverses it.'}`,
    );
  },
});

async function planSetup(config: Config, { details, replace = false, service, config: file }: Flags) {
  if (!config.url && config.http_port === 0) throw invalid('--http-port must be a fixed port, not 0');
  const endpoint = serviceUrl(config);
  const wanted = clientSettings({ endpoint, details, token: config.ingest_token?.[0] });
  const settings = planSettings(wanted, endpoint, replace);
  const configFile = file ?? (process.env.TOOLSCOPE_CONFIG || undefined);
  return [settings, service && !config.url ? await planService(config, configFile) : undefined];
}
