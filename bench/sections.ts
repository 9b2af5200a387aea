import type { Section } from './section.ts';
import { advice } from './sections/advice.ts';
import { audit } from './sections/audit.ts';
import { clickhouse } from './sections/clickhouse.ts';
import { contention } from './sections/contention.ts';
import { ingest } from './sections/ingest.ts';
import { load } from './sections/load.ts';
import { mixups } from './sections/mixups.ts';
import { queries } from './sections/queries.ts';
import { restart } from './sections/restart.ts';
import { routes } from './sections/routes.ts';
import { rules } from './sections/rules.ts';
import { scan } from './sections/scan.ts';

/** In the order that they run. Those that use the loaded database come after `load`. */
export const sections: readonly Section[] = [
  ingest,
  load,
  queries,
  routes,
  contention,
  restart,
  advice,
  audit,
  rules,
  mixups,
  scan,
  clickhouse,
];
