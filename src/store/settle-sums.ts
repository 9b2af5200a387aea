import { type Amounts, isSum, USAGE_AMOUNTS } from '../calls/usage.ts';
import type { OtlpRecord } from '../otlp/records.ts';
import type { Entry } from '../sources/entry.ts';
import { withCounted } from '../sources/usage-of.ts';

/** When a sum was taken, and by whom: a session or, without one, a person. */
export interface Taken {
  readonly session_id: string | null;
  readonly user: string | null;
  readonly time: number;
}

const nameOf = ({ session_id, user, time }: Taken) => JSON.stringify([session_id || [user || null], time]);

/**
 * A sum that reaches back past the watermark rests on records that retention removes: an earlier point, or requests that
 * cover it. So the archive keeps what it counted. Returns what edits the records of the sums that are `cut`.
 */
export function settler(cut: readonly Taken[], counted: readonly (Taken & Amounts & { model: string | null })[]) {
  const names = new Set(cut.map(nameOf));
  const left = new Map<string, number>();
  for (const row of counted) {
    for (const amount of USAGE_AMOUNTS) {
      const name = `${nameOf(row)} ${row.model || null} ${amount}`;
      left.set(name, (left.get(name) ?? 0) + (row[amount] ?? 0));
    }
  }
  return (record: OtlpRecord, { usage, session, origin }: Entry): OtlpRecord => {
    const taken = usage && isSum(usage) && nameOf({ session_id: session, user: origin.user, time: usage.time });
    if (!taken || !names.has(taken)) return record;
    // No answer tells apart the series of one model, so the first takes what they all counted.
    const name = `${taken} ${usage.model} ${USAGE_AMOUNTS.find((amount) => usage[amount] !== null)}`;
    const edited = withCounted(record, left.get(name) ?? 0);
    left.delete(name);
    return edited;
  };
}
