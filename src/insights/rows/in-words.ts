// Figures for people to read. Null is unknown, and never shows as 0.

export const UNKNOWN = '–';

export const formatCount = (count: number | null): string => (count === null ? UNKNOWN : count.toLocaleString('en-US'));

/** A rate that is neither 0 nor 1 never rounds to them. */
export function formatRate(rate: number | null): string {
  if (rate === null) return UNKNOWN;
  if (rate > 0 && rate < 0.001) return '<0.1%';
  if (rate < 1 && rate > 0.999) return '>99.9%';
  const percent = rate * 100;
  return `${Number(percent.toFixed(percent < 10 || (percent > 99 && percent < 100) ? 1 : 0))}%`;
}

export function formatDuration(ms: number | null): string {
  if (ms === null) return UNKNOWN;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  const [size, unit] = ms < 59_950 ? [1000, 's'] : ms < 3_597_000 ? [60_000, 'min'] : [3_600_000, 'h'];
  const digits = ms / size < 100 ? 1 : 0;
  return `${(ms / size).toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits })} ${unit}`;
}

export function formatCost(usd: number | null): string {
  if (usd === null) return UNKNOWN;
  return usd > 0 && usd < 0.005 ? '<$0.01' : usd.toLocaleString('en-US', { style: 'currency', currency: 'USD' });
}

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${formatCount(count)} ${count === 1 ? noun : plural}`;

/** Untrusted text for one line of a terminal or a report: control and direction characters are shown, not obeyed. */
export const printable = (text: string): string =>
  text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, (character) =>
    character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export const shortened = (text: string, most: number): string =>
  text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…`;

/** A name from telemetry, on one line. */
export const named = (name: string | null): string => (name === null ? '(none)' : shortened(printable(name), 200));

/** A name within a sentence. HTML and Markdown set what stands between these marks as code. */
export const quoted = (name: string | null): string => `“${named(name)}”`;

/** A sentence that has its names in backticks, with them as `quoted` sets them. */
export const requoted = (text: string): string => text.replace(/`([^`]*)`/g, '“$1”');

/** Each piece of a sentence through `plain`, and each quoted name through `code`. */
export const mapQuoted = (text: string, plain: (text: string) => string, code: (text: string) => string): string =>
  text
    .split(/“([^”]*)”/)
    .map((piece, index) => (index % 2 === 0 ? plain(piece) : code(piece)))
    .join('');

/** Such as "+12%". Nothing is a share of 0. */
export const formatChange = (now: number | null, before: number | null): string =>
  now === null || !before ? UNKNOWN : `${now < before ? '-' : '+'}${formatRate(Math.abs(now - before) / before)}`;
