import { Counter, Gauge, Registry } from 'prom-client';
import { FOREIGN_COUNTER, receivedCounter, refusedCounter } from '../../ingest/counters.ts';
import { SIGNALS } from '../../otlp/records.ts';
import { REFUSALS, type Refusal } from '../../otlp/refusal.ts';
import { DUPLICATES_COUNTER, rejectedCounter } from '../../store/refused-entries.ts';
import { deliveryFailureCounter } from '../delivery/outbox.ts';
import type { Marks } from './marks.ts';
import type { MetricFigures } from './metric-figures.ts';

/** By the key in `Marks`. */
const CLASS_COUNTERS = {
  calls: ['calls', 'Bash calls'],
  prompts: ['prompts', 'Bash calls that asked a person'],
  prompt_unknown: ['prompt_unknown', 'Bash calls that may or may not have asked a person'],
  waits: ['prompt_waits', 'Prompts whose wait is known'],
  wait_seconds: ['prompt_wait_seconds', 'How long people waited at prompts'],
  blocked: ['blocked', 'Bash calls rejected by the classifier, a hook or config'],
  succeeded: ['successes', 'Bash calls that ran and succeeded'],
  failed: ['failures', 'Bash calls that ran and failed'],
} as const;

/** A name that ends in `_total` is a counter. */
export function storedMetrics(figures: MetricFigures, marks: Marks, destinations: readonly string[]): Registry {
  const registry = new Registry();
  const add = (name: string, help: string, values: number | [string, number][], label?: string) => {
    const options = { name: `toolscope_${name}`, help, labelNames: label ? [label] : [], registers: [registry] };
    const metric = name.endsWith('_total') ? new Counter(options) : new Gauge(options);
    if (typeof values === 'number') metric.inc(values);
    else for (const [key, value] of values) metric.labels(key).inc(value);
  };
  const count = (name: string) => figures.counters[name]?.count ?? 0;
  const each = <Key extends string>(keys: readonly Key[], counterOf: (key: Key) => string) =>
    keys.map((key): [string, number] => [key, count(counterOf(key))]);
  const rejected = Object.keys(figures.counters).filter((name) => name.startsWith(rejectedCounter('')));
  const refusals = Object.keys(REFUSALS) as Refusal['kind'][];

  add('records_accepted_total', 'Valid records, duplicates included', each(SIGNALS, receivedCounter), 'signal');
  add(
    'records_rejected_total',
    'Records that were invalid, or older than retention',
    rejected.reduce((sum, name) => sum + count(name), 0),
  );
  add('records_duplicate_total', 'Records that had arrived before', count(DUPLICATES_COUNTER));
  add('records_foreign_total', 'Records of other programs, which are not stored', count(FOREIGN_COUNTER));
  add('exports_refused_total', 'Exports that were turned away whole', each(refusals, refusedCounter), 'reason');
  add('unjoined_parts', 'Spans that wait for their tool span', figures.unjoinedParts);
  add('database_bytes', 'The size of the store', figures.bytes);
  add(
    'delivery_failures_total',
    'Attempts at a delivery that failed',
    each(destinations, deliveryFailureCounter),
    'destination',
  );
  add(
    'deliveries',
    'Kept deliveries that are still to be made, reached only some, or were given up',
    Object.entries(figures.deliveries),
    'state',
  );
  add(
    'alert_firing',
    'For how many subjects an alert fires',
    figures.alerts.map(({ name, firing }) => [name, firing]),
    'alert',
  );
  for (const [key, [name, help]] of Object.entries(CLASS_COUNTERS)) {
    const values = Object.entries(marks).map(([label, counts]): [string, number] => [label, counts[key] ?? 0]);
    add(`bash_${name}_total`, help, values, 'class');
  }
  return registry;
}
