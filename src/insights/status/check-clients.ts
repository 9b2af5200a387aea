import type { Dimension } from '../../calls/dimensions.ts';
import { BASH } from '../../shell/shell-tools.ts';
import { CLAUDE_CODE } from '../../sources/claude-code/claude-code.ts';
import { FIRST_VERSION_WITH_CLASS, isOlderThan } from '../../sources/claude-code/versions.ts';
import type { Privacy } from '../../sources/privacy/privacy.ts';
import { transcripts } from '../../sources/transcripts/transcripts.ts';
import type { Group, Selection, StoreReader } from '../../store/contract.ts';
import { PRIVACY_SETTINGS } from '../../store/own-documents.ts';
import type { Tally } from '../../store/tallies/tally.ts';
import { DAY } from '../../store/tallies/time-buckets.ts';
import { unlessForbidden } from '../asking/limits.ts';
import { where } from '../asking/selection.ts';
import { counted } from '../rows/in-words.ts';
import type { Check, Finding } from './finding.ts';

const callsIn = (groups: Group<Tally>[]) => groups.reduce((sum, { tally }) => sum + tally.counts().calls, 0);

/** With fewer, the other parts of a sender's latest calls may still be on their way. */
const LEAST_AFTER_STOP = 3;

/**
 * For each signal, the calls of each sender since the last day on which anything came by the other. So a sender shows
 * from the day after a signal stops, and until the moment when it comes again.
 */
async function callsByOneSignal(store: StoreReader, recent: Selection, until: number, sender: Dimension) {
  const sent = where(where(recent, 'environment', 'local'), 'seen_in', 'spans', 'events', 'both');
  const runs = { events: new Map<string | null, Run>(), spans: new Map<string | null, Run>() };
  for (let day = Math.floor(until / DAY) * DAY; day + DAY > recent.from; day -= DAY) {
    const range = { from: Math.max(day, recent.from), to: Math.min(day + DAY, recent.to) };
    const { groups } = await store.tallyCalls({ ...sent, ...range }, { by: [sender, 'seen_in'] });
    for (const [signal, bySender] of Object.entries(runs)) {
      for (const {
        values: [who = null, seenIn],
      } of groups) {
        bySender.set(who, {
          calls: bySender.get(who)?.calls ?? 0,
          hasEnded: bySender.get(who)?.hasEnded || seenIn !== signal,
        });
      }
      for (const {
        values: [who = null],
        tally,
      } of groups) {
        const run = bySender.get(who) as Run;
        if (!run.hasEnded) run.calls += tally.counts().calls;
      }
    }
  }
  return (signal: keyof typeof runs) =>
    [...runs[signal].values()]
      .filter(({ calls, hasEnded }) => !hasEnded || calls >= LEAST_AFTER_STOP)
      .map(({ calls }) => calls);
}

interface Run {
  calls: number;
  readonly hasEnded: boolean;
}

const ONLY_TRANSCRIPTS: Finding = {
  code: 'only_transcripts',
  level: 'note',
  message: 'All calls come from transcripts, which lack some waits.',
  fix: 'Run `toolscope setup` to measure every wait from now on.',
};

/** Senders whose latest calls all came by one signal. */
export const checkSignals: Check = async ({ store, summary, recent, now, limits }) => {
  // A token that may not tell people apart can still tell versions apart.
  const [sender, noun] = limits?.aggregates ? (['version', 'client version'] as const) : (['user', 'sender'] as const);
  const until = Math.min(now, recent.to - 1, recent.from + 8 * DAY);
  const callsBy = summary.records.length > 0 ? await callsByOneSignal(store, recent, until, sender) : () => [];
  const only = (signal: 'events' | 'spans') => {
    const alone: number[] = callsBy(signal);
    const calls = alone.reduce((sum, each) => sum + each, 0);
    return alone.length > 0 && `${counted(calls, 'recent call')} from ${counted(alone.length, noun)}`;
  };
  const telemetry = summary.records.filter(({ name }) => !name.startsWith(transcripts.prefix));
  if (telemetry.length === 0 && summary.records.length > 0) return [ONLY_TRANSCRIPTS];
  const hasEvents = telemetry.some(({ signal }) => signal === 'logs');
  const hasSpans = telemetry.some(({ signal, name }) => signal === 'traces' && name.startsWith(CLAUDE_CODE));
  const hasMetrics = telemetry.some(({ signal }) => signal === 'metrics');
  const spansFix = 'CLAUDE_CODE_ENHANCED_TELEMETRY_BETA=1 and OTEL_TRACES_EXPORTER=otlp';
  const findings: Finding[] = [];

  const withoutSpans = only('events') || (hasEvents && !hasSpans && 'Everything so far');
  if (withoutSpans) {
    const message = `${withoutSpans} came as events without spans, so waits and reported classes are unknown.`;
    findings.push({ code: 'events_without_spans', level: 'problem', message, fix: `Set ${spansFix}.` });
  }
  const withoutEvents = only('spans') || (hasSpans && !hasEvents && 'Everything so far');
  if (withoutEvents) {
    const message = `${withoutEvents} came as spans without events, so permission modes, classifier verdicts and some prompts are unknown.`;
    findings.push({ code: 'spans_without_events', level: 'problem', message, fix: 'Set OTEL_LOGS_EXPORTER=otlp.' });
  }
  if (hasMetrics && !hasEvents && !hasSpans) {
    const message = 'Only metrics have arrived, and they hold no tool calls.';
    findings.push({
      code: 'only_metrics',
      level: 'problem',
      message,
      fix: `Set OTEL_LOGS_EXPORTER=otlp, ${spansFix}.`,
    });
  }
  return findings;
};

/** What keeps Bash calls from having a class, or advice from naming rules. */
export const checkCommands: Check = async ({ store, recent }) => {
  const bash = where(recent, 'tool_name', BASH);
  const { groups } = await store.tallyCalls(bash, { by: ['version', 'class_source'] });
  const findings: Finding[] = [];

  const old = groups.filter(({ values }) => isOlderThan(values[0] ?? null, FIRST_VERSION_WITH_CLASS));
  if (old.length > 0) {
    const versions = [...new Set(old.map(({ values }) => values[0]))].sort().slice(0, 10).join(', ');
    const unclassed = callsIn(old.filter(({ values }) => values[1] === null));
    findings.push({
      code: 'client_too_old',
      level: unclassed > 0 ? 'problem' : 'note',
      message: `${counted(callsIn(old), 'recent Bash call')} came from clients too old to send a class (${versions}); the class of ${unclassed} is unknown.`,
      fix: `Update Claude Code to ${FIRST_VERSION_WITH_CLASS} or later, or set OTEL_LOG_TOOL_DETAILS=1 so that the class is derived from the command.`,
    });
  }
  const withText = await unlessForbidden(() =>
    store.calls({ ...bash, search: '' }, { sort: 'time', descending: true, limit: 1 }),
  );
  if (groups.length > 0 && withText?.length === 0) {
    const message = 'No recent Bash call has command text, so advice can rank classes but cannot name rules.';
    const fix =
      (await whyTextIsDropped(store)) ??
      'Set OTEL_LOG_TOOL_DETAILS=1. Secrets in commands are masked before they are stored.';
    findings.push({ code: 'no_command_text', level: 'note', message, fix });
  }
  return findings;
};

/** Where the service drops command text, turning it on in clients would not help. */
export async function whyTextIsDropped(store: StoreReader): Promise<string | undefined> {
  const [kept] = await store.documents(PRIVACY_SETTINGS.kind, PRIVACY_SETTINGS);
  const { commands = true }: Partial<Privacy> = JSON.parse(kept?.body ?? '{}');
  if (commands === true) return undefined;
  return commands
    ? 'The service stores command text only from the repositories in --keep-commands-in. Add others there, or have clients in those send it.'
    : 'The service drops command text, under --drop-commands. To store it from now on, start the service with TOOLSCOPE_DROP_COMMANDS=false.';
}
