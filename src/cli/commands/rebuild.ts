import { JOIN_SETTING_NAMES } from '../../calls/call.ts';
import { counted, formatDuration } from '../../insights/rows/in-words.ts';
import { command, STORE_OPTIONS } from '../command.ts';

export const rebuild = command({
  name: 'rebuild',
  summary: 'Make calls, usage and rollups again from the archive',
  options: [...STORE_OPTIONS, ...JOIN_SETTING_NAMES],
  async run({ min_prompt_ms, away_after_ms, ...config }) {
    const { joinSettingsIn, withExistingWriter } = await import('../../service/open-configured.ts');
    const start = performance.now();
    const settings = joinSettingsIn({ min_prompt_ms, away_after_ms });
    const { records } = await withExistingWriter(config, (store) => store.rebuild(settings));
    console.log(`Rebuilt from ${counted(records, 'record')} in ${formatDuration(performance.now() - start)}.`);
  },
});
