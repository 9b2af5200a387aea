import { counted, formatDuration } from '../../insights/rows/in-words.ts';
import { command, STORE_OPTIONS } from '../command.ts';

export const rebuild = command({
  name: 'rebuild',
  summary: 'Make calls, usage and rollups again from the archive',
  options: [...STORE_OPTIONS, 'min_prompt_ms'],
  async run({ min_prompt_ms, ...config }) {
    const { withExistingWriter } = await import('../../service/open-configured.ts');
    const start = performance.now();
    const settings = min_prompt_ms === undefined ? undefined : { minPromptMs: min_prompt_ms };
    const { records } = await withExistingWriter(config, (store) => store.rebuild(settings));
    console.log(`Rebuilt from ${counted(records, 'record')} in ${formatDuration(performance.now() - start)}.`);
  },
});
