import { contentOf, SDK_REQUEST } from '../../sources/claude-sdk/sightings.ts';
import { originOf } from '../../sources/origin-of.ts';
import { eachRecord } from '../../store/chunk-entries.ts';
import type { Check, Finding } from './finding.ts';

/** The newest chunks of the archive that hold this many requests are read. */
const REQUESTS_READ = 2000;
const MOST_NAMED = 10;

/** Services whose latest request of the Claude SDK came without messages that could be read. */
export const checkSdkContent: Check = async ({ store, summary, recent, limits }) => {
  if (!limits && !summary.records.some(({ name }) => name === SDK_REQUEST)) return [];
  const latest = new Map<string, { time: number; content: ReturnType<typeof contentOf> }>();
  let read = 0;
  for await (const { request } of store.archive(recent, { signal: 'traces', names: [SDK_REQUEST] })) {
    eachRecord('traces', request, (record) => {
      const { time } = record;
      if (time < recent.from || time >= recent.to) return;
      read++;
      const service = originOf(record).service ?? 'a service with no name';
      if (time > (latest.get(service)?.time ?? 0)) latest.set(service, { time, content: contentOf(record.attributes) });
    });
    if (read >= REQUESTS_READ) break;
  }

  const finding = (content: string, code: string, what: string, fix: string): Finding[] => {
    const services = [...latest].filter(([, each]) => each.content === content).map(([service]) => service);
    const named = services.sort().slice(0, MOST_NAMED).join(', ');
    const message = `The Claude SDK's spans from ${named} ${what}, so tool calls and mix-ups are missing.`;
    return services.length > 0 ? [{ code, level: 'problem', message, fix }] : [];
  };
  return [
    ...finding(
      'absent',
      'sdk_without_content',
      'come without content',
      'Set ANTHROPIC_OPEN_TELEMETRY_TRACES_CONTENT_MODE=content in the application, and let a Collector pass the messages on. Only masked facts about tool calls are kept.',
    ),
    ...finding(
      'unreadable',
      'sdk_content_unreadable',
      'have messages that are cut short',
      'Unset OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT and OTEL_SPAN_ATTRIBUTE_VALUE_LENGTH_LIMIT. ANTHROPIC_OPEN_TELEMETRY_TRACES_MAX_CONTENT_BYTES limits the size without breaking the messages.',
    ),
  ];
};
