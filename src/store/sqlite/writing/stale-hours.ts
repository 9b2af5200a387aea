import { HOUR } from '../../tallies/time-buckets.ts';
import type { Connection } from '../connection.ts';
import type { FactTable } from '../format/fact-tables.ts';

/**
 * The hours that one transaction touches. A late part can change a call after it was counted, and a maximum cannot be
 * subtracted, so such an hour's summaries are made again from its rows.
 */
export class StaleHours {
  readonly #hours = { calls: new Set<number>(), usage: new Set<number>() };
  /** The latest time that was marked. */
  latest = 0;

  mark(facts: FactTable, time: number): void {
    this.latest = Math.max(this.latest, time);
    this.#hours[facts].add(Math.floor(time / HOUR));
  }

  /** Returns what it saved, each as a `staleKey`. */
  save(connection: Connection): string[] {
    return Object.entries(this.#hours).flatMap(([facts, hours]) =>
      [...hours].map((hour) => {
        connection.prepare('INSERT OR IGNORE INTO stale_hours VALUES (?, ?)').run(facts, hour);
        return staleKey(facts, hour);
      }),
    );
  }
}

export const staleKey = (facts: string, hour: number): string => `${facts} ${hour}`;
