import type { Origin } from '../../calls/origin.ts';
import { type AddressedPart, emptyPart, type Part, type PartKind } from '../../calls/part.ts';
import { USAGE_RANKS } from '../../calls/usage.ts';
import type { OtlpRecord } from '../../otlp/records.ts';
import { readFailure } from '../claude-code/meaning.ts';
import { readCommand, readShared } from '../claude-code/parts-of.ts';
import { known, label, milliseconds, truth } from '../coerce.ts';
import type { RecordSource } from '../record-source.ts';
import { requestOf } from '../usage-of.ts';

// The events that a transcript is archived as: events.ts writes them, and this reads them.
export const TRANSCRIPT_CALL = 'transcript.call';
export const TRANSCRIPT_REQUEST = 'transcript.request';
export const TRANSCRIPT_COST = 'transcript.cost';
/** Names the row that an event was made from. With its time, this is its identity: a fork repeats it in another session. */
export const ROW = 'toolscope.row';

export const transcripts: RecordSource = {
  prefix: 'transcript.',
  // They are named as Claude Code's events are.
  nameOf: () => null,
  identityOf: (record, name) => `${name} ${record.attributes.get(ROW)}`,
  partsOf: (record, name, time, origin) => (name === TRANSCRIPT_CALL ? partsOf(record, time, origin) : []),
  usageOf(record, name, time) {
    if (record.signal !== 'logs' || (name !== TRANSCRIPT_REQUEST && name !== TRANSCRIPT_COST)) return null;
    return requestOf(record, name === TRANSCRIPT_COST ? USAGE_RANKS.transcriptSum : USAGE_RANKS.transcript, time);
  },
};

/** The parts of a `transcript.call`, which stand in for a call's spans. */
function partsOf({ attributes }: OtlpRecord, time: number, origin: Origin): AddressedPart[] {
  const duration = (key: string) => milliseconds(attributes.get(key));
  const partOf = (kind: PartKind, at: number, key: string): Part => ({
    ...emptyPart(kind, label(attributes.get(ROW)), at, origin),
    duration_ms: duration(key),
  });
  const answered = time + (duration('answered_ms') ?? 0);
  const tool = partOf('transcript_tool', time, 'duration_ms');
  const wait = partOf('transcript_wait', answered - (duration('wait_ms') ?? 0), 'wait_ms');
  const execution = partOf('transcript_execution', answered, 'execution_ms');

  readShared(tool, attributes);
  readCommand(tool, attributes);
  tool.names_agent = true;
  tool.cwd = typeof attributes.get('cwd') === 'string' ? (attributes.get('cwd') as string) : null;
  for (const name of ['model', 'permission_mode', 'prompt_reason', 'classifier_verdict'] as const)
    tool[name] = known(attributes.get(name));
  tool.success = truth(attributes.get('success'));
  readFailure(tool, attributes);
  wait.decision = known(attributes.get('decision'));
  wait.source = known(attributes.get('source'));

  const parts = [tool, wait.decision !== null && wait, execution.duration_ms !== null && execution];
  const key = label(attributes.get('tool_use_id'));
  return parts.flatMap((part) => (part ? { part, key, parent: null, span: null } : []));
}
