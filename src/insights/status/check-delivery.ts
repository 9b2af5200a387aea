import { agentCounter, FOREIGN_COUNTER, refusedCounter, UNADDRESSED_COUNTER } from '../../ingest/counters.ts';
import { OTHER_AGENTS } from '../../sources/record-name.ts';
import type { Summary } from '../../store/contract.ts';
import { rejectedCounter } from '../../store/refused-entries.ts';
import { DAY } from '../../store/tallies/time-buckets.ts';
import { isoTime } from '../asking/time-range.ts';
import { counted } from '../rows/in-words.ts';
import type { Check, Finding } from './finding.ts';

/** By counter: what clients did wrong, and the cure. */
const MISTAKES: Readonly<Record<string, readonly [code: string, what: string, fix: string, level?: 'note']>> = {
  grpc_to_http_port: [
    'grpc_to_http_port',
    'sent as gRPC to the HTTP port',
    'Set OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf, or point OTEL_EXPORTER_OTLP_ENDPOINT at the gRPC port (4317 by default).',
  ],
  http_to_grpc_port: [
    'http_to_grpc_port',
    'sent as HTTP to the gRPC port',
    'Point OTEL_EXPORTER_OTLP_ENDPOINT at the HTTP port (4318 by default), or set OTEL_EXPORTER_OTLP_PROTOCOL=grpc.',
  ],
  wrong_path: [
    'exports_to_wrong_path',
    'sent to a path that takes none',
    "Give OTEL_EXPORTER_OTLP_ENDPOINT, or a Collector's endpoint, no path. The endpoint of a single signal needs its own: /v1/traces, /v1/logs or /v1/metrics.",
  ],
  [refusedCounter('interrupted')]: [
    'exports_interrupted',
    'broken off during the upload',
    'A few are normal: a machine slept, or lost its network. If they grow, raise the timeouts of the client and of any proxy.',
    'note',
  ],
  [refusedCounter('unauthenticated')]: [
    'exports_without_token',
    'refused for a missing or wrong token',
    'Set OTEL_EXPORTER_OTLP_HEADERS="Authorization=Bearer <ingest token>" on the client or Collector.',
  ],
  [refusedCounter('forbidden')]: [
    'exports_from_another_account',
    'refused for coming from another account on this machine',
    'If that is your Collector or container, start toolscope with --ingest-token and have it send that token.',
  ],
  [refusedCounter('undecodable')]: [
    'exports_undecodable',
    'not valid OTLP',
    'Check that Content-Type and Content-Encoding match the body, and that no proxy alters it.',
  ],
  [refusedCounter('unsupported')]: [
    'exports_unsupported',
    'refused for an unknown content type or compression',
    'Set OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf, with no compression or gzip.',
  ],
  [refusedCounter('too_large')]: [
    'exports_too_large',
    'refused for size',
    "In the Collector's exporter, set sending_queue.batch.max_size to 2048 items; in a batch processor, send_batch_max_size.",
  ],
  [refusedCounter('unavailable')]: [
    'exports_delayed',
    'told to retry because the queue was full or the store unavailable',
    'Clients retry only for seconds. See the log for the cause; a Collector with a persistent queue rides it out.',
  ],
};

/** The counters of rejected records, by reason. */
export function rejections({ counters }: Summary) {
  const prefix = rejectedCounter('');
  return Object.entries(counters)
    .filter(([name]) => name.startsWith(prefix))
    .map(([name, counter]) => ({ reason: name.slice(prefix.length), ...counter }));
}

/** What went wrong on the way in. A mistake shows until it has not happened for a day. */
export const checkDelivery: Check = ({ summary, now, limits }) => {
  if (limits) return [];
  const { counters, records, unjoinedParts } = summary;
  const findings: Finding[] = [];
  const add = (code: string, message: string, fix: string, level: Finding['level'] = 'problem') =>
    findings.push({ code, level, message, fix });

  for (const [name, [code, what, fix, level]] of Object.entries(MISTAKES)) {
    const { count = 0, last = 0 } = counters[name] ?? {};
    if (last > now - DAY)
      add(code, `${counted(count, 'export was', 'exports were')} ${what}, last at ${isoTime(last)}.`, fix, level);
  }
  for (const agent of Object.keys(OTHER_AGENTS)) {
    const { count = 0, last = 0 } = counters[agentCounter(agent)] ?? {};
    if (last <= now - DAY) continue;
    add(
      'other_agent',
      `${counted(count, 'record')} from ${agent} ${count === 1 ? 'was' : 'were'} dropped, last at ${isoTime(last)}: toolscope reads only Claude Code and the Claude SDK.`,
      `No figure includes ${agent}. Send its telemetry elsewhere.`,
      'note',
    );
  }
  if (records.length === 0) {
    const foreign = counters[FOREIGN_COUNTER]?.count;
    add(
      'nothing_received',
      `Nothing has arrived from Claude Code${foreign ? `, only ${counted(foreign, 'record')} of other programs` : ''}.`,
      'Put the settings from `toolscope env` (CLAUDE_CODE_ENABLE_TELEMETRY=1, OTEL_EXPORTER_OTLP_ENDPOINT and the rest) in ' +
        "your shell or under env in ~/.claude/settings.json, and restart Claude Code. In a project's .claude/settings.json or " +
        'settings.local.json the client ignores them, and managed settings can override them.',
    );
  }
  for (const { reason, count, last } of rejections(summary)) {
    if (last <= now - DAY) continue;
    add(
      'rejected_records',
      `${counted(count, 'record was', 'records were')} rejected, last at ${isoTime(last)}: ${reason}.`,
      'The rest of each export was stored. Look for a Collector processor that alters records, or a wrong clock.',
    );
  }
  const unjoined = unjoinedParts + (counters[UNADDRESSED_COUNTER]?.count ?? 0);
  if (unjoined > 0) {
    add(
      'unjoined_parts',
      `${counted(unjoined, 'part belongs', 'parts belong')} to no call, for want of a tool span or a tool_use_id.`,
      'A few are normal: the call is still running, or its client was killed. If they grow, stop the Collector from ' +
        'sampling or filtering claude_code.tool spans (OTEL_TRACES_SAMPLER=always_on on clients).',
      'note',
    );
  }
  return findings;
};
