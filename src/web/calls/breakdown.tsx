import type { ComponentChildren } from 'preact';
import type { Dimension } from '../../calls/dimensions.ts';
import type { RowOf } from '../api/answers.ts';
import { useAnswer } from '../api/use-answer.ts';
import { TablePanel } from '../components/table-panel.tsx';
import { paramsOf, type Scope } from '../place/scope.ts';
import type { MeasureName } from '../words/measures.ts';
import { useGroupColumns } from './measure-columns.tsx';

interface Props {
  readonly title: string;
  readonly note?: string;
  readonly scope: Scope;
  readonly by: Dimension;
  /** The first gives the order, until a header is chosen. */
  readonly measures: readonly [MeasureName, ...MeasureName[]];
  readonly most?: number;
  readonly empty?: string;
  nameOf?(value: string | null): ComponentChildren;
}

/** A sortable table of measures by one dimension, in which each figure leads to its calls. */
export function Breakdown({ scope, by, measures, nameOf, ...panel }: Props) {
  const stats = useAnswer('/stats', { ...paramsOf(scope), group_by: by });
  const columns = useGroupColumns<RowOf<'/stats'>>(scope, by, measures, nameOf);
  const order = { option: `sort_${by}`, byDefault: `-${measures[0]}` };
  return <TablePanel {...panel} asking={stats} columns={columns} order={order} />;
}
