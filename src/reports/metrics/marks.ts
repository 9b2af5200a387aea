import type { Documents } from '../documents.ts';

/** By label: each counter as it was last shown, and under `stored_<name>` what the store then had. */
export type Marks = Documents['counter_marks'];

const rounded = (value: number) => Number(value.toFixed(6));

/**
 * `forget`, a late part or a new roster can lower a total, and Prometheus would take the fall for a restart. So a counter
 * takes each rise of its total and no fall. What one label lost as others rose has only moved, and is not counted again.
 */
export function advance(
  before: Marks,
  totals: ReadonlyMap<string, Record<string, number>>,
  names: readonly string[],
): Marks {
  const last = new Map(Object.entries(before));
  const marks = new Map([...last.keys(), ...totals.keys()].map((label) => [label, {} as Record<string, number>]));
  for (const name of names) {
    const changes = [...marks].map(([label, counters]) => {
      const { [name]: shown = 0, [`stored_${name}`]: stored = shown } = last.get(label) ?? {};
      const total = totals.get(label)?.[name] ?? 0;
      return { counters, shown, total, rise: total - stored };
    });
    let moved = changes.reduce((sum, { rise }) => sum - Math.min(0, rise), 0);
    for (const { counters, shown, total, rise } of changes.sort((a, b) => b.rise - a.rise)) {
      const taken = Math.min(moved, Math.max(0, rise));
      moved -= taken;
      counters[name] = rounded(shown + Math.max(0, rise) - taken);
      counters[`stored_${name}`] = rounded(total);
    }
  }
  return Object.fromEntries(marks);
}
