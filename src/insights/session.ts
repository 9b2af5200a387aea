import Type from 'typebox';
import { USAGE_AMOUNTS } from '../calls/usage.ts';
import { Problem } from '../runtime/problem.ts';
import { USER_PROMPT, userPromptOf } from '../sources/claude-code/user-prompt.ts';
import type { StoredCall, StoredRequest } from '../store/contract.ts';
import { archivedEvents } from './archived-events.ts';
import { retentionWarnings } from './asking/grouping.ts';
import { question } from './asking/question.ts';
import { each, Figure, Text, Time, Warnings } from './asking/schemas.ts';
import { where } from './asking/selection.ts';
import { isoTime } from './asking/time-range.ts';
import { CallRow, callRow } from './rows/call-row.ts';
import { SessionRow, sessionRows } from './sessions.ts';

const MOST_OF_A_KIND = 10_000;

const Step = Type.Union([
  Type.Object({ kind: Type.Literal('prompt'), time: Time, prompt_length: Figure, prompt: Text }),
  Type.Object({
    kind: Type.Literal('request'),
    time: Time,
    ...each(['request_id', 'model', 'agent_id'], Text),
    ...each(['duration_ms', ...USAGE_AMOUNTS], Figure),
  }),
  Type.Object({ kind: Type.Literal('call'), ...CallRow.properties }),
]);
const Subagent = Type.Object({
  agent_id: Type.String(),
  parent_agent_id: Text,
  start: Time,
  end: Time,
  calls: Type.Integer(),
});

const startOf = ({ time, duration_ms }: StoredRequest) => Math.floor(time - (duration_ms ?? 0));

export const session = question({
  path: '/sessions/:id',
  summary: "One session's timeline: what the person typed, model requests and calls, each at its start",
  parameters: { id: Type.String({ maxLength: 1024 }) },
  answer: Type.Object({
    session: SessionRow,
    subagents: Type.Array(Subagent),
    rows: Type.Array(Step),
    warnings: Warnings,
  }),
  async ask(store, { query: { id }, selection: all }) {
    const selection = where(all, 'session_id', id);
    const [found] = await store.sessions(selection, 1);
    const [session] = await sessionRows(store, found ? [found] : []);
    if (!found || !session) throw new Problem('not_found', `there is no session "${id}"`);

    const calls = await store.calls(selection, { sort: 'time', descending: false, limit: MOST_OF_A_KIND });
    const requests = await store.requests(selection, MOST_OF_A_KIND);
    const prompts = [];
    const span = { ...selection, from: found.start, to: found.end + 1 };
    for await (const { events } of archivedEvents(store, span, [USER_PROMPT])) {
      for (const { time, record } of events.slice(0, MOST_OF_A_KIND - prompts.length)) {
        prompts.push({ kind: 'prompt' as const, time: isoTime(time), ...userPromptOf(record) });
      }
    }
    const rows = [
      ...prompts,
      ...requests.map((request) => ({ kind: 'request' as const, ...request, time: isoTime(startOf(request)) })),
      ...calls.map((call) => ({ kind: 'call' as const, ...callRow(call) })),
    ].sort((a, b) => Date.parse(a.time) - Date.parse(b.time));

    const warnings = await retentionWarnings(store, found.start < (await store.watermark()));
    if ([prompts, requests, calls].some(({ length }) => length === MOST_OF_A_KIND)) {
      warnings.push(`The timeline has only ${MOST_OF_A_KIND} steps of each kind; /calls has every call.`);
    }
    return { session, subagents: subagentsOf(calls, requests), rows, warnings };
  },
});

function subagentsOf(calls: readonly StoredCall[], requests: readonly StoredRequest[]) {
  const agents = new Map<string, { parent_agent_id: string | null; start: number; end: number; calls: number }>();
  const include = (id: string, start: number, end: number) => {
    const agent = agents.get(id) ?? { parent_agent_id: null, start, end, calls: 0 };
    agents.set(id, Object.assign(agent, { start: Math.min(agent.start, start), end: Math.max(agent.end, end) }));
    return agent;
  };
  for (const request of requests) if (request.agent_id) include(request.agent_id, startOf(request), request.time);
  for (const { agent_id, parent_agent_id, time, duration_ms } of calls) {
    if (!agent_id) continue;
    const agent = include(agent_id, time, time + (duration_ms ?? 0));
    agent.parent_agent_id ??= parent_agent_id;
    agent.calls++;
  }
  return [...agents]
    .sort(([, a], [, b]) => a.start - b.start)
    .map(([agent_id, agent]) => ({ agent_id, ...agent, start: isoTime(agent.start), end: isoTime(agent.end) }));
}
