import { clickHouseAddress, sqliteFile } from '../../config/store-address.ts';
import { counted, formatCount } from '../../insights/rows/in-words.ts';
import { describeStore } from '../../store/open-store.ts';
import { command } from '../command.ts';
import { progress } from '../terminal.ts';

export const moveUp = command({
  name: 'move-up',
  summary: 'Copy the SQLite store into ClickHouse; if it is cut short, run it again to go on',
  options: ['db', 'clickhouse_url', 'clickhouse_cluster'],
  async run(config) {
    const target = clickHouseAddress(config);
    const place = describeStore(target);
    const store = await import('../../store/move-up.ts');
    const line = progress();
    const { records, sealedDays, documents } = await store
      .moveUp(sqliteFile(config), target, (moved, total) =>
        line.show(
          `${formatCount(moved)} of ${counted(total, 'record')} (${Math.floor((100 * moved) / (total || 1))}%)`,
        ),
      )
      .finally(line.clear);
    const copied = `${counted(records, 'record')}, ${counted(sealedDays, 'sealed day')} and ${counted(documents, 'document')}`;
    console.log(`Copied ${copied} to ${place}. Serve it with --store clickhouse.`);
  },
});
