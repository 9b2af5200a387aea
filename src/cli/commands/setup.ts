import { Option } from 'commander';
import type { Sources } from '../../config/load-config.ts';
import { type Config, variableOf } from '../../config/options.ts';
import { readConfigFile } from '../../config/read-config-file.ts';
import { serviceUrl } from '../../config/service-url.ts';
import { invalid } from '../../runtime/problem.ts';
import { clientSettings } from '../../sources/claude-code/client-settings.ts';
import { command } from '../command.ts';
import { needsTokens, newToken } from '../own-token.ts';
import { chosenVariables } from '../setup/login-service.ts';
import { readReceipt } from '../setup/plan.ts';
import { planService, planServiceUndo, SERVICE_OPTIONS } from '../setup/plan-service.ts';
import { planSettings, planSettingsUndo } from '../setup/plan-settings.ts';
import { agrees } from '../terminal.ts';

type Flags = Partial<Record<'undo' | 'yes' | 'dryRun' | 'details' | 'replace' | 'service', boolean>> & {
  config?: string;
  url?: string;
  host?: string;
  httpPort?: string;
};

export const setup = command<Flags>({
  name: 'setup',
  summary: 'Point your Claude Code here, and start the service at login',
  options: [
    ...SERVICE_OPTIONS,
    'read_token',
    'drop_commands',
    'retain_commands_days',
    'retain_calls_days',
    'url',
    'allow_http',
  ],
  flags: [
    new Option('--details', 'Also send command text, which advice needs to name rules'),
    new Option('--replace', 'Take telemetry away from another endpoint'),
    new Option('--no-service', 'Change only the settings; --url implies this'),
    new Option('--undo', 'Reverse it; the database stays'),
    new Option('--dry-run', 'Only show the change'),
    new Option('-y, --yes', 'Do not ask'),
  ],
  inherits: earlierChoices,
  async run(config, flags, _args, sources) {
    const planned = flags.undo ? [planSettingsUndo(), planServiceUndo()] : await planSetup(config, flags, sources);
    const plans = planned.filter((plan) => plan !== undefined);
    if (plans.length === 0) return console.log(flags.undo ? 'There is nothing to undo.' : 'It is already set up.');
    const lines = plans.flatMap((plan) => plan.lines);
    console.log(`${lines.join('\n')}\n`);
    if (flags.dryRun) return;
    if (!flags.yes && !(await agrees())) throw invalid('nothing was changed; answer y, or give --yes');
    for (const plan of plans) await plan.apply();
    console.log(
      `Done. Restart Claude Code for it to take effect.${flags.undo ? '' : ' `toolscope setup --undo` reverses it.'}`,
    );
  },
});

/** What the last setup chose stays, unless this one is about another service or its config file says otherwise. */
function earlierChoices({ undo, url, host, httpPort, config: file }: Flags) {
  if (undo || url || process.env.TOOLSCOPE_URL) return undefined;
  const [chosen, kept] = [chosenVariables(), readReceipt()?.url];
  if (kept && !host && !httpPort && !file) return { TOOLSCOPE_URL: kept };
  const inFile = Object.keys(file ? readConfigFile(file) : {}).map(variableOf);
  return Object.fromEntries(Object.entries(chosen ?? {}).filter(([name]) => !inFile.includes(name)));
}

async function planSetup(given: Config, { details, replace = false, service }: Flags, sources: Sources) {
  if (!given.url && given.http_port === 0) throw invalid('--http-port must be a fixed port, not 0');
  const isOurs = service && !given.url;
  const config = isOurs && needsTokens(given) ? { ...given, ingest_token: given.ingest_token ?? [newToken()] } : given;
  const wanted = clientSettings({ endpoint: serviceUrl(config), details, token: config.ingest_token?.[0] });
  return [planSettings(config, wanted, replace), isOurs ? await planService(config, sources) : undefined];
}
