import type { Measures } from '../../insights/rows/call-measures.ts';
import { counted, formatDuration } from '../words/formats.ts';
import { percent } from './axis.ts';

export interface Spread {
  readonly name: string;
  readonly colour: string;
  readonly spread: Measures['wait_ms'];
  readonly href?: string | undefined;
}

const TICKS = { '10 ms': 10, '1 s': 1000, '1 min': 60_000, '1 h': 3_600_000 };
const MARKS = { p50: 'median', p95: 'p95', p99: 'p99', max: 'longest' } as const;

/** From the median to the longest, on a logarithmic scale: waits run from milliseconds to hours. */
export function SpreadChart({ spreads }: { spreads: readonly Spread[] }) {
  const most = 1.5 * Math.max(60_000, ...spreads.map(({ spread }) => spread.max ?? 0));
  const at = (ms: number | null) => Math.log1p(ms ?? 0) / Math.log1p(most);
  const ticks = Object.entries(TICKS).filter(([, ms]) => ms < most);
  const between = (from: number | null, to: number | null) => ({
    left: percent(at(from)),
    width: percent(at(to) - at(from)),
  });
  return (
    <div class="spreads">
      {spreads.map(({ name, colour, spread, href }) => (
        <a key={name} href={spread.count > 0 ? href : undefined} style={{ '--colour': colour }}>
          <span class="spread-name">
            <b>{name}</b> {counted(spread.count, 'call')}
          </span>
          <span class="spread-track">
            {ticks.map(([label, ms]) => (
              <span key={label} class="spread-tick" style={{ left: percent(at(ms)) }} />
            ))}
            {spread.count > 0 && (
              <>
                <span class="spread-tail" style={between(spread.p95, spread.max)} />
                <span class="spread-body" style={between(spread.p50, spread.p95)} />
                <span class="spread-median" style={{ left: percent(at(spread.p50)) }} />
              </>
            )}
          </span>
          <span class="spread-marks">
            {Object.entries(MARKS).map(([mark, label]) => (
              <span key={mark}>
                {label} <b>{formatDuration(spread[mark as keyof typeof MARKS])}</b>
              </span>
            ))}
          </span>
        </a>
      ))}
      <div class="spread-axis" aria-hidden="true">
        {ticks.map(([label, ms]) => (
          <span key={label} style={{ left: percent(at(ms)) }}>
            {label}
          </span>
        ))}
      </div>
    </div>
  );
}
