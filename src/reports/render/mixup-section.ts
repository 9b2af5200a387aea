import { counted, formatCount, formatRate, named, quoted } from '../../insights/rows/in-words.ts';
import type { Report } from '../content/report.ts';
import { type Block, chart, type Section, table, text } from './blocks.ts';

export function mixupSection({ mixups, interval }: Report): Section | undefined {
  if (!mixups) return;
  const { calls, mixed_up_calls, mixup_rate, previous, series, services } = mixups;
  const kinds = Object.entries(mixups.kinds)
    .filter(([, count]) => count > 0)
    .sort(([, a], [, b]) => b - a)
    .map(([kind, count]) => `${kind.replaceAll('_', ' ')} (${formatCount(count)})`);
  const affected = services.filter((service) => service.mixed_up_calls > 0);
  const rows = affected.map((row) => ({
    name: named(row.service),
    size: row.mixed_up_calls,
    cells: [formatCount(row.mixed_up_calls), formatCount(row.calls), formatRate(row.mixup_rate)].map((text) => ({
      text,
    })),
  }));
  const remedy = affected
    .slice(0, 1)
    .flatMap(({ service, system_prompt }): Block[] => [
      text(`Add this to the system prompt${service ? ` of ${quoted(service)}` : ''}:`),
      { kind: 'quote', text: system_prompt },
    ]);
  const before = previous?.calls
    ? `, against ${formatRate(previous.mixup_rate)} of ${formatCount(previous.calls)} before`
    : '';
  return {
    title: 'Sandbox and client mix-ups',
    blocks: [
      text(
        `${formatCount(mixed_up_calls)} of ${counted(calls, 'Claude SDK call')} (${formatRate(mixup_rate)}) looked for something on a computer that did not have it${before}.`,
        kinds.length > 0 && `By kind: ${kinds.join(', ')}.`,
      ),
      ...chart('Mix-up rate', { interval, series }, (bucket) => bucket.mixup_rate, formatRate),
      ...table(['Service', 'Mixed up', 'Calls', 'Rate'], rows),
      ...remedy,
    ],
  };
}
