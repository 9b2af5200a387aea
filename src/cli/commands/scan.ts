import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Option } from 'commander';
import { loadConfig } from '../../config/load-config.ts';
import type { Config } from '../../config/options.ts';
import { privacyOf } from '../../config/privacy-of.ts';
import { serviceUrl } from '../../config/service-url.ts';
import type { FoundFiles } from '../../ingest/files/find-files.ts';
import type { Stats } from '../../insights/stats.ts';
import { adviceText } from '../advice/advice-text.ts';
import { type ApplyFlags, applyFlags } from '../advice/apply-flags.ts';
import {
  askJson,
  type Query,
  type SelectionFlags,
  searchOf,
  selectionFlags,
  selectionQuery,
  wordsFor,
} from '../ask.ts';
import { command } from '../command.ts';
import { needsTokens, newToken } from '../own-token.ts';
import { noTranscripts, skippedInWords, watchReading } from '../reading-files.ts';
import { type Given, type Scan, scanText } from '../scan-text.ts';
import { printable } from '../terminal.ts';
import { STOP_SIGNALS, untilStopped } from '../until-stopped.ts';

type Flags = SelectionFlags & ApplyFlags & { json?: true; open?: true; personal: boolean };

export const scan = command<Flags>({
  name: 'scan',
  summary: 'Answer from your own transcripts, with no service, and leave nothing behind',
  options: ['drop_commands'],
  flags: [
    ...selectionFlags(),
    new Option('--json', 'Print the whole answers').conflicts('apply'),
    new Option('--open', 'Show them in the dashboard, until Ctrl-C').conflicts('apply'),
    ...applyFlags(),
    new Option('--personal', 'Propose rules on three approvals and no refusal').default(true).hideHelp(),
    new Option('--no-personal', "Ask for a team's evidence before proposing a rule"),
  ],
  argument: ['[paths...]', 'Transcripts, or folders of them (default: your own)'],
  async run({ drop_commands, programs }, flags, paths) {
    const query = selectionQuery(flags);
    const { findFiles, findOwnTranscripts, ownTranscriptFolders } = await import('../../ingest/files/find-files.ts');
    const found = paths.length > 0 ? { ...findFiles(paths), exports: [] } : findOwnTranscripts();
    if (found.transcripts.length + found.problems.length === 0) {
      const where = printable(noTranscripts(paths.length > 0 ? paths : ownTranscriptFolders()));
      if (!flags.json) return console.log(where);
      console.error(where);
    }
    // Nothing else of the user's settings applies: transcripts must reach no lasting store or destination.
    const config = loadConfig(
      { db: join(throwAwayFolder(), 'scan.db'), http_port: 0, grpc_port: 0, drop_commands, programs },
      {},
    );
    const skipped = await read(config, found);
    const answers = { transcripts: found.transcripts.length, skipped, ...(await ask(config, query, flags.personal)) };
    if (flags.apply) {
      const { applyAdvice } = await import('../advice/apply.ts');
      console.log(`${adviceText(answers.advice, true)}\n`);
      return applyAdvice(answers.advice, flags);
    }
    console.log(flags.json ? JSON.stringify(answers) : scanText(answers, givenIn(flags, paths)));
    if (!flags.json && skippedInWords(skipped).length > 0)
      console.error(`Skipped ${skippedInWords(skipped).join(', ')}.`);
    if (flags.open) await showDashboard(config, query);
  },
});

const quit = () => process.exit(130);

/** Only this account can enter it, and it goes when the process does. */
function throwAwayFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'toolscope-scan-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  for (const signal of STOP_SIGNALS) process.on(signal, quit);
  return folder;
}

async function read(config: Config, found: FoundFiles) {
  const [{ importTranscripts }, { withWriter }] = await Promise.all([
    import('../../ingest/files/import-file.ts'),
    import('../../service/open-configured.ts'),
  ]);
  const watcher = watchReading(found);
  const files = found.transcripts.map(({ path }) => path);
  const { skipped } = await withWriter(config, (store) =>
    importTranscripts(store, privacyOf(config, null), { files }, watcher),
  );
  watcher.clear();
  return skipped;
}

async function ask(config: Config, query: Query, personal: boolean): Promise<Omit<Scan, 'transcripts'>> {
  const [{ layersOf, settingsInForce }, { USAGE_DIMENSIONS }] = await Promise.all([
    import('../settings-in-force.ts'),
    import('../../calls/dimensions.ts'),
  ]);
  const settings = settingsInForce();
  for (const { fault } of settings) if (fault) console.error(printable(fault));
  const layers = layersOf(settings.filter(({ fault }) => !fault));
  const { total, rows } = await askJson<Stats>(config, '/stats', {
    ...query,
    group_by: 'tool_name,bash_command_class',
  });
  const { from, to, tz, missing = [], ...filters } = query;
  const selectsRequests = [missing, Object.keys(filters)].flat().every((name) => name in USAGE_DIMENSIONS);
  return {
    total,
    rows,
    failures: await askJson(config, '/failures', query),
    risks: await askJson(config, '/risks', query),
    usage: selectsRequests ? await askJson(config, '/usage', query) : null,
    advice: await askJson(config, '/advice/propose', { ...query, personal: String(personal) }, { layers }),
  };
}

const givenIn = (flags: Flags, paths: readonly string[]): Given => ({
  paths,
  selection: wordsFor(flags),
  flags: flags.personal ? [] : ['--no-personal'],
});

async function showDashboard(own: Config, query: Query): Promise<void> {
  const [{ startService }, { default: open }] = await Promise.all([
    import('../../service/start-service.ts'),
    import('open'),
  ]);
  const token = needsTokens(own) ? newToken() : undefined;
  const config = { ...own, ingest_token: [newToken()], ...(token && { read_token: [token] }) };
  for (const signal of STOP_SIGNALS) process.off(signal, quit);
  const stopped = untilStopped();
  const { httpPort, close } = await startService(config);
  const url = `${serviceUrl({ ...config, http_port: httpPort })}/#/?${searchOf({ ...query, from: query.from ?? 'all' })}`;
  console.error(`\nThe dashboard is at ${url} until you press Ctrl-C.${token ? ` Its token is ${token}` : ''}`);
  // Without a browser, the address is still there to copy.
  await open(url).catch(() => {});
  await stopped;
  await close();
}
