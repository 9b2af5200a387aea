import { Badge } from '../components/name.tsx';
import { entriesOf, type Filters } from '../place/scope.ts';
import { labelOf } from '../words/labels.ts';

/** What a schedule or an alert is limited to. */
export const FilterBadges = ({ filters = {} }: { filters: Filters | undefined }) => (
  <>
    {entriesOf(filters).map(([dimension, values]) => (
      <Badge key={dimension}>
        {labelOf(dimension)}: {values.map((value) => value ?? 'unknown').join(', ')}
      </Badge>
    ))}
  </>
);
