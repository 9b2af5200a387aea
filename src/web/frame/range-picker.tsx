import { Menu } from '../components/menu.tsx';
import { changed, go, hrefOf, usePlace } from '../place/place.ts';
import { ALL, type Scope } from '../place/scope.ts';
import { inZone, timeOf } from '../place/zone.ts';
import { formatPeriod } from '../words/formats.ts';

const PRESETS = ['24h', '7d', '30d', '90d', ALL];

/** A date as `<input type="date">` has it. */
const dateOf = (time: number): string => inZone(time).toISODate() ?? '';

/** The browser then refuses a year that is half typed, such as 0026. */
const DAY_FIELD = { type: 'date', required: true, min: '2000-01-01', max: '2999-12-31' } as const;

function inWords(scope: Scope): string {
  const [from, to] = [scope.from === ALL ? null : timeOf(scope.from), scope.to ? timeOf(scope.to) : null];
  return Number.isNaN(from) || Number.isNaN(to) ? 'Custom' : formatPeriod(from, to);
}

export function RangePicker() {
  const place = usePlace();
  const preset = place.to === undefined && PRESETS.find((from) => from === place.from);

  /** People name the last day, and the API takes the day after it. */
  function submit(event: SubmitEvent) {
    event.preventDefault();
    const [from = '', last] = [...new FormData(event.currentTarget as HTMLFormElement).values()].map(String).sort();
    go(changed(place, { from, to: dateOf(+inZone(timeOf(last)).plus({ days: 1 })) }));
  }

  return (
    <nav class="segments" aria-label="Range">
      {PRESETS.map((from) => (
        <a key={from} href={hrefOf(changed(place, { from, to: undefined }))} aria-current={from === preset}>
          {from === ALL ? 'All' : from}
        </a>
      ))}
      <Menu label={preset ? 'Custom' : inWords(place)} isCurrent={!preset}>
        {(close) => (
          <form
            onSubmit={(event) => {
              submit(event);
              close();
            }}
          >
            <label>
              First day <input {...DAY_FIELD} name="first" defaultValue={dateOf(timeOf(place.from))} />
            </label>
            <label>
              Last day <input {...DAY_FIELD} name="last" defaultValue={dateOf(timeOf(place.to) - 1)} />
            </label>
            <button type="submit" class="primary">
              Apply
            </button>
          </form>
        )}
      </Menu>
    </nav>
  );
}
