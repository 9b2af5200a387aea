import { CLAUDE_CODE } from '../../sources/claude-code/claude-code.ts';
import { FIRST_VERSION_WITH_CLASS, isOlderThan } from '../../sources/claude-code/versions.ts';
import type { Group } from '../../store/contract.ts';
import type { Tally } from '../../store/tallies/tally.ts';
import { unlessForbidden } from '../asking/limits.ts';
import { where } from '../asking/selection.ts';
import { counted } from '../rows/in-words.ts';
import type { Check, Finding } from './finding.ts';

const callsIn = (groups: Group<Tally>[]) => groups.reduce((sum, { tally }) => sum + tally.counts().calls, 0);

/** Senders whose recent calls all came by one signal. One call alone proves nothing: its other parts may be on their way. */
export const checkSignals: Check = async ({ store, summary, recent, limits }) => {
  // A token that may not tell people apart can still tell versions apart.
  const [sender, noun] = limits?.aggregates ? (['version', 'client version'] as const) : (['user', 'sender'] as const);
  const { groups } = await store.tallyCalls(where(recent, 'environment', 'local'), { by: [sender, 'seen_in'] });
  const only = (signal: string) => {
    const others = new Set(groups.filter(({ values }) => values[1] !== signal).map(({ values }) => values[0]));
    const alone = groups.filter(({ values }) => !others.has(values[0]));
    return alone.length > 0 && `${counted(callsIn(alone), 'recent call')} from ${counted(alone.length, noun)}`;
  };
  const hasEvents = summary.records.some(({ signal }) => signal === 'logs');
  const hasSpans = summary.records.some(({ signal, name }) => signal === 'traces' && name.startsWith(CLAUDE_CODE));
  const hasMetrics = summary.records.some(({ signal }) => signal === 'metrics');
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
  const bash = where(recent, 'tool_name', 'Bash');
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
    findings.push({
      code: 'no_command_text',
      level: 'note',
      message: 'No recent Bash call has command text, so advice can rank classes but cannot name rules.',
      fix: 'Set OTEL_LOG_TOOL_DETAILS=1. Secrets in commands are masked before they are stored.',
    });
  }
  return findings;
};
