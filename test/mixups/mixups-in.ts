import { DEFAULT_JOIN_SETTINGS } from '../../src/calls/call.ts';
import { joinParts } from '../../src/calls/join-parts.ts';
import { addPart } from '../../src/calls/part.ts';
import { encodeBatch } from '../../src/demo/encode-batch.ts';
import { Random } from '../../src/demo/random.ts';
import { recordConversation, sdkClient } from '../../src/demo/sdk/record-conversation.ts';
import { prepareExport } from '../../src/ingest/prepare-export.ts';
import { findMixups } from '../../src/insights/mixups/find-mixups.ts';
import { DEFAULT_PRIVACY } from '../../src/sources/privacy/privacy.ts';
import { Scrubber } from '../../src/sources/privacy/scrubber.ts';

export const START = Date.UTC(2026, 2, 2, 9);
const random = new Random(8);

export const spansOf = (turns, options = {}) => recordConversation(turns, { start: START, random, ...options });

export const requestOf = (records, service = 'report-agent') =>
  encodeBatch(
    {
      signal: 'traces',
      exports: [
        { signal: 'traces', client: sdkClient({ 'service.name': service }), sentAt: 0, isRetry: false, records },
      ],
    },
    'protobuf',
  );

export const entriesOf = (spans, privacy = {}, rejections = new Map()) =>
  prepareExport('traces', requestOf(spans), new Scrubber({ ...DEFAULT_PRIVACY, ...privacy }), rejections).entries;

export function callsOf(spans, privacy = {}) {
  const parts = new Map();
  for (const { key, part } of entriesOf(spans, privacy).flatMap((entry) => entry.parts)) {
    if (!parts.has(key)) parts.set(key, []);
    addPart(parts.get(key), part);
  }
  return [...parts]
    .map(([key, each]) => ({ ...joinParts(each, DEFAULT_JOIN_SETTINGS), key, session_id: null, team: null }))
    .sort((a, b) => a.time - b.time);
}

/** Each mix-up as the first word of its kind, and its subject. */
export const mixupsIn = (spans, privacy = {}) =>
  findMixups(callsOf(spans, privacy)).map(
    ({ kind, subject }) => `${kind === 'sandbox_has_no_network' ? 'network' : kind.split('_')[0]} ${subject}`,
  );
