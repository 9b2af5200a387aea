import { statSync } from 'node:fs';
import { counted } from '../../insights/rows/in-words.ts';
import { invalid } from '../../runtime/problem.ts';
import { command, WRITE_OPTIONS } from '../command.ts';
import { printable, progress } from '../terminal.ts';

const MOST_PROBLEMS_SHOWN = 20;

export const importFiles = command({
  name: 'import',
  summary: "Store OTLP files: JSON, JSON lines or a Collector's protobuf, gzipped or not",
  options: WRITE_OPTIONS,
  argument: ['<files...>', 'Importing a file twice changes nothing'],
  async run(config, _flags, files) {
    const sizes = files.map((file) => {
      const stats = statSync(file, { throwIfNoEntry: false });
      if (!stats || stats.isDirectory())
        throw invalid(`${file} ${stats ? 'is a folder; name its files' : 'does not exist'}`);
      return stats.size;
    });
    const [{ importFile }, { withWriter }, { obeyPrivacy }, { stateImporter }] = await Promise.all([
      import('../../ingest/import-file.ts'),
      import('../../service/open-configured.ts'),
      import('../../service/kept-privacy.ts'),
      import('../../service/export-state.ts'),
    ]);
    const line = progress();
    await withWriter(config, async (store) => {
      for (const [index, file] of files.entries()) {
        const privacy = await obeyPrivacy(config, store);
        let problems = 0;
        const { records, foreign } = await importFile(store, privacy, file, {
          onRead: (bytes) =>
            line.show(`${file}: ${Math.min(100, Math.floor((100 * bytes) / (sizes[index] || bytes)))}%`),
          onState: stateImporter(config, store, privacy, (note) =>
            console.error(printable(`toolscope: ${file}: ${note}`)),
          ),
          onProblem(problem) {
            line.clear();
            if (++problems <= MOST_PROBLEMS_SHOWN) console.error(printable(`toolscope: ${file}: ${problem}`));
            process.exitCode = 1;
          },
        });
        line.clear();
        const skipped = foreign > 0 ? `, skipped ${counted(foreign, 'record')} of other programs` : '';
        const failed = problems > 0 ? `, with ${counted(problems, 'problem')}` : '';
        console.log(printable(`${file}: imported ${counted(records, 'record')}${skipped}${failed}`));
      }
    });
  },
});
