import type { ComponentChildren } from 'preact';
import { colourOf } from '../charts/colours.ts';

export const Swatch = ({ colour }: { colour: string }) => <span class="swatch" style={{ background: colour }} />;

/** An anonymous id says no more by its other 56 digits. */
export const shortId = (value: string) => value.replace(/^([\da-f]{8})[\da-f]{56}$/, '$1…');

/** A value of a dimension, which may be missing. */
export const Name = ({ value }: { value: string | null }) =>
  value === null ? <span class="unknown">unknown</span> : <span title={value}>{shortId(value)}</span>;

export const ColouredName = ({ value }: { value: string | null }) => (
  <span class="coloured-name">
    <Swatch colour={colourOf(value)} /> <Name value={value} />
  </span>
);

export type Tone = 'good' | 'bad' | 'warn' | 'plain';

export const Badge = ({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }) => (
  <span class={`badge ${tone}`}>{children}</span>
);
