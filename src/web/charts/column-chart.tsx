import type { Interval } from '../../store/tallies/time-buckets.ts';
import { Swatch } from '../components/name.tsx';
import type { Bucket } from '../place/buckets.ts';
import type { Scope } from '../place/scope.ts';
import { BUCKET_FORMATS, type Format } from '../words/formats.ts';
import { percent, ticksTo } from './axis.ts';
import { type Series, sumOf } from './series.ts';

interface Props<Row> {
  readonly buckets: readonly Bucket<Row>[];
  readonly interval: Interval;
  readonly series: readonly Series<Row>[];
  readonly format: Format;
  /** Where a column leads. */
  hrefOf(scope: Scope): string;
}

const MOST_LABELS = 6;

/** Stacked columns over time. The chart is one tab stop, and the arrow keys move within it. */
export function ColumnChart<Row>({ buckets, interval, series, format, hrefOf }: Props<Row>) {
  const columns = buckets.map(({ start, scope, rows }) => {
    const parts = series.map((each) => ({ ...each, value: each.of(rows) })).filter(({ value }) => value !== 0);
    const total = sumOf(parts.map(({ value }) => value));
    return { time: BUCKET_FORMATS[interval](start), href: hrefOf(scope), parts, total };
  });
  const totals = columns.map(({ total }) => total ?? 0);
  const ticks = ticksTo(Math.max(0, ...totals), format, totals.every(Number.isInteger));
  const top = ticks.at(-1) ?? 0;
  const labelEvery = Math.ceil(columns.length / MOST_LABELS);

  return (
    <div class={`chart by-${interval}`}>
      <div class="chart-plot">
        {ticks.map((tick) => (
          <span key={tick} class="chart-tick" style={{ bottom: percent(tick, top) }} aria-hidden="true">
            <span>{tick && format(tick).replace(/\.0+\b/, '')}</span>
          </span>
        ))}
        {columns.map(({ time, href, parts, total }, index) => (
          <a
            key={href}
            href={href}
            class={`chart-column ${index < columns.length / 2 ? 'early' : 'late'}`}
            tabIndex={index === 0 ? 0 : -1}
            onKeyDown={moveFocus}
            aria-label={`${time}: ${total === null ? 'unknown' : format(total)}`}
          >
            <span class="chart-stack" style={{ height: percent(total ?? 0, top) }}>
              {parts.map(({ name, colour, value }) => (
                <span key={name} style={{ height: percent(value ?? 0, total ?? 0), background: colour }} />
              ))}
            </span>
            {index % labelEvery === Math.floor(labelEvery / 3) && <span class="chart-time">{time}</span>}
            <span class="chart-tip">
              <b>
                {interval === 'week' ? `Week of ${time}` : time} <span>{format(total)}</span>
              </b>
              {(series.length > 1 ? parts.toReversed() : []).map(({ name, colour, value }) => (
                <span key={name}>
                  <Swatch colour={colour} /> {name} <span>{format(value)}</span>
                </span>
              ))}
            </span>
          </a>
        ))}
      </div>
      {series.length > 1 && <Legend items={series} />}
    </div>
  );
}

export function Legend({ items }: { items: readonly Omit<Series<never>, 'of'>[] }) {
  return (
    <ul class="legend">
      {items.map(({ name, colour, href }) => (
        <li key={name}>
          <a href={href}>
            <Swatch colour={colour} /> {name}
          </a>
        </li>
      ))}
    </ul>
  );
}

function moveFocus(event: KeyboardEvent): void {
  const { previousElementSibling, nextElementSibling } = event.currentTarget as HTMLElement;
  const next = { ArrowLeft: previousElementSibling, ArrowRight: nextElementSibling }[event.key];
  if (next instanceof HTMLAnchorElement && !event.altKey && !event.metaKey) next.focus();
}
