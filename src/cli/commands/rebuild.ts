import { Option } from 'commander';
import { counted, formatDuration } from '../../insights/rows/in-words.ts';
import { invalid } from '../../runtime/problem.ts';
import { UNSCRUBBED } from '../../store/own-documents.ts';
import { command, WRITE_OPTIONS } from '../command.ts';
import { agrees, printable } from '../terminal.ts';

export const rebuild = command<{ scrub?: boolean; yes?: boolean }>({
  name: 'rebuild',
  summary: 'Make calls, usage and rollups again from the archive',
  options: WRITE_OPTIONS.filter((name) => name !== 'pseudonymize'),
  flags: [
    new Option('--scrub', "First remove from the archive, for good, what today's privacy rules would not store"),
    new Option('--yes', 'Do not ask in a terminal'),
  ],
  async run({ min_prompt_ms, away_after_ms, ...config }, flags) {
    const [{ joinSettingsIn, withExistingWriter, withReader }, { describePrivacy, obeyPrivacy }, { describeDamage }] =
      await Promise.all([
        import('../../service/open-configured.ts'),
        import('../../service/kept-privacy.ts'),
        import('../../insights/status/check-store.ts'),
      ]);
    await withExistingWriter(config, async (store) => {
      const privacy = flags.scrub ? await obeyPrivacy(config, store) : undefined;
      if (privacy) {
        console.log(printable(`Scrubbing the archive for good: ${describePrivacy(privacy).join('; ')}.`));
        if (process.stdin.isTTY && !flags.yes && !(await agrees())) throw invalid('nothing was changed');
        const { scrubReports } = await import('../../reports/scrub-reports.ts');
        // Reports go first, because the rebuild ends by erasing free space.
        await store.putDocuments(await withReader(config, (reader) => scrubReports(reader, privacy.commands === true)));
      }
      const start = performance.now();
      const { records } = await store.rebuild(joinSettingsIn({ min_prompt_ms, away_after_ms }), privacy);
      if (privacy) await store.putDocuments([{ ...UNSCRUBBED, body: null }]);
      console.log(`Rebuilt from ${counted(records, 'record')} in ${formatDuration(performance.now() - start)}.`);
    });
    const damaged = await withReader(config, (store) => store.damaged());
    if (damaged.length > 0) console.error(printable(`toolscope: ${describeDamage(damaged)}`));
  },
});
