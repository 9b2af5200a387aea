import { RISK_NAMES } from '../../shell/programs/entry.ts';
import { Badge } from '../components/name.tsx';
import { entriesOf, type Filters } from '../place/scope.ts';
import { labelOf } from '../words/labels.ts';

/** What a schedule or an alert is limited to. */
export const FilterBadges = ({ filters = {} }: { filters: Filters | undefined }) => (
  <>
    {entriesOf(filters).map(([dimension, values]) => (
      <Badge key={dimension}>
        {labelOf(dimension)}:{' '}
        {RISK_NAMES.every((risk) => values.includes(risk))
          ? 'any'
          : values.map((value) => value ?? 'unknown').join(', ')}
      </Badge>
    ))}
  </>
);
