import type { ComponentChildren } from 'preact';
import { Sparkline } from '../charts/sparkline.tsx';
import { type Format, formatRate } from '../words/formats.ts';

interface Props {
  readonly label: string;
  readonly meaning?: string;
  readonly value: number | null;
  readonly format: Format;
  readonly href?: string | undefined;
  readonly isCurrent?: boolean;
  readonly trend?: readonly (number | null)[] | undefined;
  readonly children?: ComponentChildren;
}

/** One large number, with a remark under it. */
export function Figure({ label, meaning, value, format, href, isCurrent, trend, children }: Props) {
  return (
    <a class="figure" href={value === null ? undefined : href} title={meaning} aria-current={isCurrent}>
      <span class="figure-label">{label}</span>
      <b class={value === null ? 'unknown' : undefined}>{value === null ? 'unknown' : format(value)}</b>
      {trend && value !== null && <Sparkline values={trend} />}
      <span class="figure-remark">{children}</span>
    </a>
  );
}

interface ChangeProps {
  readonly value: number | null;
  readonly before: number | null;
  readonly format: Format;
  /** Whether a rise is neither good nor bad. Otherwise it is bad. */
  readonly isNeutral?: boolean;
}

/** Against the period before: rates in points, and amounts in percent. */
export function Change({ value, before, format, isNeutral }: ChangeProps) {
  if (value === null || before === null) return <>nothing to compare with</>;
  if (format(value) === format(before)) return <>same as before</>;
  const difference = Math.abs(value - before);
  const points = `${(difference * 100).toFixed(1)} pt`;
  const size = format === formatRate ? points : before > 0 ? formatRate(difference / before) : '';
  return (
    <>
      <span class={`change ${isNeutral ? '' : value > before ? 'bad' : 'good'}`}>
        {value > before ? '↑' : '↓'} {size}
      </span>{' '}
      from {format(before)}
    </>
  );
}
