import type { OtlpRecord } from '../otlp/records.ts';
import { claudeCode } from './claude-code/claude-code.ts';
import { claudeSdk } from './claude-sdk/claude-sdk.ts';
import type { RecordSource } from './record-source.ts';
import { transcripts } from './transcripts/transcripts.ts';

const SOURCES: readonly RecordSource[] = [claudeSdk, transcripts, claudeCode];

/** The name of a record of one of our sources, or null for another program's. */
export function recordName(record: OtlpRecord): string | null {
  for (const source of SOURCES) {
    const name = source.nameOf(record);
    if (name !== null) return name;
  }
  return null;
}

export const sourceOf = (name: string) => SOURCES.find(({ prefix }) => name.startsWith(prefix)) as RecordSource;

/** A record's time; for an event that has none, its `event.timestamp`. */
export function recordTime(record: OtlpRecord): number {
  return record.time || Date.parse(String(record.attributes.get('event.timestamp')));
}

/** Coding agents whose telemetry is not read, by how their services and records are named. */
export const OTHER_AGENTS = { Codex: /^codex([._-]|$)/i, 'Gemini CLI': /^gemini[_-]cli(\.|$)/i };

export function otherAgentOf({ source, attributes, name }: OtlpRecord): string | undefined {
  const names = [source.resource.get('service.name'), attributes.get('event.name'), name].map(String);
  return Object.entries(OTHER_AGENTS).find(([, pattern]) => names.some((each) => pattern.test(each)))?.[0];
}
