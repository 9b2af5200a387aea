import { once } from 'node:events';
import { invalid } from '../../runtime/problem.ts';
import { type SelectionFlags, selectionFlags } from '../ask.ts';
import { command, STORE_OPTIONS } from '../command.ts';

export const exportArchive = command<Pick<SelectionFlags, 'from' | 'to' | 'tz'>>({
  name: 'export',
  summary: 'Print all that is stored as OTLP JSON lines, which `import` reads',
  options: STORE_OPTIONS,
  flags: selectionFlags().filter((flag) => ['from', 'to', 'tz'].includes(flag.name())),
  async run(config, flags) {
    const [{ readRange, readZone }, { exportStore }, { withReader }, { describeDamage }] = await Promise.all([
      import('../../insights/asking/time-range.ts'),
      import('../../service/export-state.ts'),
      import('../../service/open-configured.ts'),
      import('../../insights/status/check-store.ts'),
    ]);
    const range = readRange(flags, readZone(flags.tz), Date.now());
    await withReader(config, async (store) => {
      for await (const line of exportStore(store, range, !flags.from && !flags.to)) {
        if (!process.stdout.write(`${line}\n`)) await once(process.stdout, 'drain');
      }
      const damaged = await store.damaged();
      if (damaged.length > 0) throw invalid(describeDamage(damaged));
    });
  },
});
