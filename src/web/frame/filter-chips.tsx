import { type Dimension, RESOURCE_PREFIX } from '../../calls/dimensions.ts';
import { Icon } from '../components/icon.tsx';
import { changed, hrefOf, usePlace } from '../place/place.ts';
import { entriesOf, keeping, type Value } from '../place/scope.ts';
import { labelOf } from '../words/labels.ts';
import type { Page } from './pages.ts';

/** A chip that goes would take the keyboard's place with it. */
const keepFocus = () =>
  (document.querySelector<HTMLElement>('.page-header button') ?? document.querySelector('main'))?.focus();

export function FilterChips({ dimensions = {}, isTimeless }: Omit<Page, 'title' | 'View'>) {
  const place = usePlace();
  const filters = entriesOf(place.filters);
  if (filters.length === 0) return null;
  const applies = (dimension: Dimension, values: readonly Value[]) =>
    isTimeless
      ? dimension in dimensions && !values.includes(null)
      : dimension in dimensions || dimension.startsWith(RESOURCE_PREFIX);
  return (
    <ul class="chips" aria-label="Filters">
      {filters.map(([dimension, values]) => {
        const without = keeping(place, (each) => each !== dimension);
        return (
          <li key={dimension} class={applies(dimension, values) ? undefined : 'idle'}>
            {labelOf(dimension)} <b>{values.map((value) => value ?? 'unknown').join(', ')}</b>
            {!applies(dimension, values) && ' does not apply here'}
            <a
              href={hrefOf(changed(place, without))}
              aria-label={`Remove the filter ${labelOf(dimension)}`}
              onClick={keepFocus}
            >
              <Icon name="close" />
            </a>
          </li>
        );
      })}
    </ul>
  );
}
