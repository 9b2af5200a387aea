import {
  increase,
  mergeRequests,
  USAGE_AMOUNTS,
  type Usage,
  type UsageAmount,
  usageRank,
} from '../../../calls/usage.ts';
import { type Piece, type UsagePiece, usageGroup } from '../format/piece.ts';
import { type FactRow, factRows } from './fact-rows.ts';
import { byRecord } from './join-calls.ts';

/**
 * The rows of `usage` that `changed` pieces give or alter. All ranks are stored; reads keep each session's best.
 * No piece that is linked to them may be missing.
 */
export function usageRows(
  generation: number,
  pieces: readonly UsagePiece[],
  changed: ReadonlySet<Piece>,
  watermark: number,
): FactRow[] {
  const groups = new Map<string, { key: string; members: UsagePiece[] }>();
  for (const piece of pieces.toSorted(byRecord)) {
    const key = usageGroup(piece) ?? `#${piece.time}:${piece.fingerprint}`;
    const id = `${piece.session?.length} ${piece.session}${key}`;
    groups.get(id)?.members.push(piece) ?? groups.set(id, { key, members: [piece] });
  }
  const rows = ({ session, origin }: UsagePiece, key: string, usage: Usage, revision: number, times?: number[]) =>
    factRows(generation, factOf({ ...usage, ...origin, session_id: session, key, revision }), times);

  return [...groups.values()].flatMap(({ key, members }) => {
    if (members[0]?.usage.from !== 'cumulative') {
      const merged = members.map((piece) => ({ ...piece.usage, piece })).reduce(mergeRequests);
      const times = members.map(({ usage }) => usage.time);
      return rows(merged.piece, key, merged, members.length, times);
    }
    // A point is stored as its increase over the one before, so a late one also changes the one after it.
    const points = members.filter(({ time }, index) => time !== members[index - 1]?.time);
    return points.flatMap((point, index) => {
      const before = points[index - 1];
      if (!changed.has(point) && !(before && changed.has(before))) return [];
      const { usage } = point;
      const amount = USAGE_AMOUNTS.find((each) => usage[each] !== null) as UsageAmount;
      // What a series had added up before the watermark went with the points that retention removed.
      const isCutOff = !before && (usage.start ?? 0) < watermark;
      const rise = isCutOff ? 0 : increase(usage[amount] as number, before?.usage[amount] ?? 0);
      return rows(point, key + usage.time, { ...usage, [amount]: rise }, before?.time ?? 0);
    });
  });
}

const factOf = <T extends Usage>(usage: T) => ({ ...usage, rank: usageRank(usage) });
