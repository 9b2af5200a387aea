import type { Measures } from '../../insights/rows/call-measures.ts';
import type { Column } from '../components/table.tsx';
import { MEASURES, type Measure, type MeasureName } from '../words/measures.ts';

/** A sortable column for each measure. A figure that is 0 or unknown has no calls to lead to. */
export function measureColumns<Row extends Measures>(
  names: readonly MeasureName[],
  hrefOf?: (row: Row, measure: Measure) => string | undefined,
): Column<Row>[] {
  return names.map((name) => {
    const measure: Measure = MEASURES[name];
    const cell = (row: Row) => {
      const value = measure.of(row);
      if (!value) return <span class="muted">{measure.format(value)}</span>;
      return <a href={hrefOf?.(row, measure)}>{measure.format(value)}</a>;
    };
    return { label: measure.label, meaning: measure.meaning, kind: 'number', name, sortKey: measure.of, cell };
  });
}
