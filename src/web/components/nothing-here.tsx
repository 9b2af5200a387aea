import { useService } from '../frame/service.ts';
import { changed, hrefOf, usePlace } from '../place/place.ts';
import { ALL, entriesOf } from '../place/scope.ts';
import { Empty, Withheld } from './loaded.tsx';

/** Says that nothing matches, and offers only those ways to widen the scope that could help. */
export function NothingHere({ what }: { what: string }) {
  const [place, { access, status }] = [usePlace(), useService()];
  const filters = entriesOf(place.filters);
  const clear = filters.length > 0 && <a href={hrefOf(changed(place, { filters: {} }))}>Clear the filters</a>;
  const isOutside = filters.some(([dimension, values]) =>
    values.every((value) => access.filter[dimension]?.includes(value ?? '') === false),
  );
  if (isOutside) return <Withheld>These filters are outside what you may read. {clear}</Withheld>;
  const blind = status?.findings.find(({ code }) => code === 'nothing_in_limits');
  if (blind) return <Withheld>{`${blind.message} ${blind.fix}`}</Withheld>;
  if (status?.calls === 0) return <Empty>No {what} have arrived yet.</Empty>;
  return (
    <Empty>
      No {what} in this range{clear && ' match the filters'}.{' '}
      {(place.from !== ALL || place.to) && (
        <a href={hrefOf(changed(place, { from: ALL, to: undefined }))}>Show all time</a>
      )}{' '}
      {clear}
    </Empty>
  );
}
