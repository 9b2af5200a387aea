import type { ComponentChildren } from 'preact';
import type { Dimension } from '../../calls/dimensions.ts';
import type { Measures } from '../../insights/rows/call-measures.ts';
import { textAt } from '../api/answers.ts';
import { Name } from '../components/name.tsx';
import type { Column } from '../components/table.tsx';
import { narrow, type Scope } from '../place/scope.ts';
import { labelOf } from '../words/labels.ts';
import { MEASURES, type Measure, type MeasureName } from '../words/measures.ts';
import { useCallsHref } from './use-calls-href.ts';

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

/** For rows grouped by a dimension: its value, and then the measures. */
export function useGroupColumns<Row extends Measures & Record<string, unknown>>(
  scope: Scope,
  by: Dimension,
  names: readonly MeasureName[],
  nameOf?: (value: string | null) => ComponentChildren,
): Column<Row>[] {
  const callsHref = useCallsHref();
  const hrefOf = (row: Row, measure?: Measure) => callsHref(narrow(scope, { [by]: textAt(row, by) }), measure);
  const cell = (row: Row) =>
    nameOf?.(textAt(row, by)) ?? (
      <a href={hrefOf(row)}>
        <Name value={textAt(row, by)} />
      </a>
    );
  return [
    { label: labelOf(by), kind: 'wide', name: 'name', sortKey: (row) => textAt(row, by), cell },
    ...measureColumns(names, hrefOf),
  ];
}
