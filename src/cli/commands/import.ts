import { Option } from 'commander';
import type { Config } from '../../config/options.ts';
import { privacyOf } from '../../config/privacy-of.ts';
import type { FoundFiles } from '../../ingest/files/find-files.ts';
import type { Destination } from '../../ingest/files/import-file.ts';
import { counted } from '../../insights/rows/in-words.ts';
import { invalid } from '../../runtime/problem.ts';
import type { Privacy } from '../../sources/privacy/privacy.ts';
import { command, WRITE_OPTIONS } from '../command.ts';
import { noTranscripts, skippedInWords, watchReading } from '../reading-files.ts';
import { printable } from '../terminal.ts';

interface Target {
  readonly store: Destination;
  privacy(): Promise<Privacy>;
  /** Returns what takes the settings and pruned days in one file of `export`. */
  takeState(privacy: Privacy, note: (text: string) => void): (state: unknown) => Promise<Privacy>;
}

export const importFiles = command<{ user?: string; url?: string }>({
  name: 'import',
  summary: "Store Claude Code's transcripts, or OTLP files",
  options: [...WRITE_OPTIONS, 'url', 'ingest_token', 'allow_http'],
  flags: [new Option('--user <email or id>', 'Whose the transcripts are')],
  argument: ['[paths...]', 'Files and folders (default: your own transcripts). Importing twice changes nothing'],
  async run(config, { user, url }, paths) {
    const { findFiles, findOwnTranscripts, ownTranscriptFolders } = await import('../../ingest/files/find-files.ts');
    const found = paths.length > 0 ? findFiles(paths) : findOwnTranscripts();
    if (found.transcripts.length + found.exports.length + found.problems.length === 0) {
      const nothing = `No transcripts or OTLP files are in ${paths.join(' or ')}.`;
      return console.log(printable(paths.length > 0 ? nothing : noTranscripts(ownTranscriptFolders())));
    }
    // Only the flag sends anything away: a config file's `url` is also the address that a service gives for itself.
    await (url ? toService : toStore)(config, (target) => importAll(target, found, user));
  },
});

async function toStore(config: Config, use: (target: Target) => Promise<void>): Promise<void> {
  const [{ withWriter }, { obeyPrivacy }, { stateImporter }] = await Promise.all([
    import('../../service/open-configured.ts'),
    import('../../service/kept-privacy.ts'),
    import('../../service/export-state.ts'),
  ]);
  await withWriter(config, (store) =>
    use({
      store,
      privacy: () => obeyPrivacy(config, store),
      takeState: (privacy, note) => stateImporter(config, store, privacy, note),
    }),
  );
}

async function toService(config: Config, use: (target: Target) => Promise<void>): Promise<void> {
  const { serviceDestination } = await import('../send-records.ts');
  await use({
    store: serviceDestination(config),
    privacy: async () => privacyOf(config, null),
    takeState: () => () => Promise.reject(invalid('a file of `export` has settings, so it needs --db, not --url')),
  });
}

async function importAll({ store, privacy, takeState }: Target, found: FoundFiles, user: string | undefined) {
  const { importFile, importTranscripts } = await import('../../ingest/files/import-file.ts');
  const watcher = watchReading(found);
  const say = (name: string, records: number, skipped: string[], end = '') => {
    watcher.clear();
    const rest = skipped.length > 0 ? `, skipped ${skipped.join(', ')}` : '';
    console.log(printable(`${name}: imported ${counted(records, 'record')}${rest}${end}`));
  };
  for (const { path } of found.exports) {
    const first = await privacy();
    let problems = 0;
    const { records, foreign } = await importFile(store, first, path, {
      onRead: watcher.onRead,
      onState: takeState(first, (note) => console.error(printable(`toolscope: ${path}: ${note}`))),
      onProblem(problem) {
        problems++;
        watcher.onProblem(`${path}: ${problem}`);
      },
    });
    const skipped = foreign > 0 ? [`${counted(foreign, 'record')} of other programs`] : [];
    say(path, records, skipped, problems > 0 ? `, with ${counted(problems, 'problem')}` : '');
  }
  const files = found.transcripts.map(({ path }) => path);
  if (files.length > 0) {
    const { records, skipped } = await importTranscripts(store, await privacy(), { files, user }, watcher);
    say(counted(files.length, 'transcript'), records, skippedInWords(skipped));
  }
  if (found.skipped > 0) console.log(`Skipped ${counted(found.skipped, 'other file')}.`);
}
