import type { PeerRow } from './peer.ts';
import { distributions, percentiles } from './self-join.ts';

type ApiRow = Readonly<Record<string, unknown>>;
export interface ApiAnswer {
  readonly total: ApiRow;
  readonly rows: readonly ApiRow[];
}

const counts = ['accepted', 'rejected', 'cancelled', 'prompts', 'prompt_unknown', 'blocked', 'succeeded', 'failed'];

/** Every figure in which toolscope's answer differs from a peer's. Percentiles may be 1% apart; the rest only rounded. */
export function disagreements(ours: ApiAnswer, theirs: readonly PeerRow[]): string[] {
  const groups = theirs.filter((row) => !Number(row.is_total));
  const total = theirs.find((row) => Number(row.is_total)) ?? {};
  if (groups.length !== ours.rows.length) return [`${ours.rows.length} rows against ${groups.length}`];

  const subgroupOf = (row: ApiRow) => (row.time ? Date.parse(String(row.time)) : (row.user ?? ''));
  const ourRows = new Map(ours.rows.map((row) => [`${row.bash_command_class} ${subgroupOf(row)}`, row]));
  // The peers are spared reading commands, so they take every reported success for one.
  const asReported = (row?: ApiRow) => ({ ...row, succeeded: Number(row?.succeeded) + Number(row?.outcome_hidden) });
  const compare = (key: string, row: ApiRow, peerRow: PeerRow) =>
    figuresOf(peerRow, Number(total.call_count ?? 0)).flatMap(([name, expected]) => {
      const actual = name.split('.').reduce<unknown>((value, field) => (value as ApiRow | undefined)?.[field], row);
      return agrees(name, actual, expected) ? [] : [`${key} ${name}: ${actual} against ${expected}`];
    });

  return compare('total', asReported(ours.total), total).concat(
    groups.flatMap((row) => {
      const key = `${row.command_class} ${row.subgroup ?? ''}`;
      return compare(key, asReported(ourRows.get(key)), row);
    }),
  );
}

function agrees(name: string, actual: unknown, expected: number | null): boolean {
  if (expected === null || typeof actual !== 'number') return actual === expected;
  return Math.abs(actual - expected) <= (/\.p\d+$/.test(name) ? expected * 0.01 : name.endsWith('.avg') ? 1e-3 : 1e-4);
}

function figuresOf(row: PeerRow, allCalls: number): [name: string, value: number | null][] {
  const n = (column: string) => Number(row[column] ?? 0);
  const ratio = (part: number, whole: number) => (whole === 0 ? null : part / whole);
  const known = n('call_count') - n('prompt_unknown');
  const figures: [string, number | null][] = [
    ['calls', n('call_count')],
    ['share', ratio(n('call_count'), allCalls)],
    ['prompt_rate', ratio(n('prompts'), known)],
    ['blocked_rate', ratio(n('blocked'), known)],
    ['approval_rate', ratio(n('prompts_accepted'), n('prompts_accepted') + n('prompts_rejected'))],
  ];
  for (const name of counts) figures.push([name, n(name)]);
  for (const of of distributions) {
    const count = n(`${of}_count`);
    figures.push([`${of}.count`, count], [`${of}.total`, n(`${of}_total`)]);
    figures.push([`${of}.avg`, ratio(n(`${of}_total`), count)], [`${of}.max`, count ? n(`${of}_max`) : null]);
    percentiles.forEach((p, index) => {
      figures.push([`${of}.p${p}`, count ? Number((row[`${of}_percentiles`] as unknown[])[index]) : null]);
    });
  }
  return figures;
}
