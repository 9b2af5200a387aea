import type { Answer, RowOf } from '../api/answers.ts';

export type Step = RowOf<'/sessions/:id'>;
export type Work = Exclude<Step, { kind: 'prompt' }>;
export type Subagent = Answer<'/sessions/:id'>['subagents'][number] & { kind: 'subagent'; items: Item[] };
export type Call = Extract<Step, { kind: 'call' }>;
export type Item = Call | Subagent;

/** What a person typed, and all that followed until they typed again. */
export interface Turn {
  /** Absent if the work came without one. */
  readonly prompt: Extract<Step, { kind: 'prompt' }> | undefined;
  readonly start: number;
  end: number;
  readonly steps: Work[];
  /** Its calls, with those of each subagent under it. */
  readonly items: Item[];
}

export function turnsOf({ rows, subagents }: Pick<Answer<'/sessions/:id'>, 'rows' | 'subagents'>): Turn[] {
  const known = new Map(subagents.map((agent) => [agent.agent_id, agent]));
  const turns: Turn[] = [];
  let opened = new Map<string, Item[]>();

  /** `below` are the agents on the way here, so that ids which name each other cannot loop. */
  function itemsOf(id: string | null, turn: Turn, below: readonly string[] = []): Item[] {
    const agent = id === null || below.includes(id) ? undefined : known.get(id);
    if (!agent) return turn.items;
    const items = opened.get(agent.agent_id) ?? [];
    if (!opened.has(agent.agent_id)) {
      itemsOf(agent.parent_agent_id, turn, [...below, agent.agent_id]).push({ ...agent, kind: 'subagent', items });
      opened.set(agent.agent_id, items);
    }
    return items;
  }

  for (const step of rows) {
    const start = Date.parse(step.time);
    if (step.kind === 'prompt' || turns.length === 0) {
      turns.push({ prompt: step.kind === 'prompt' ? step : undefined, start, end: start, steps: [], items: [] });
      opened = new Map();
    }
    const turn = turns.at(-1) as Turn;
    if (step.kind === 'prompt') continue;
    turn.steps.push(step);
    turn.end = Math.max(turn.end, start + lengthOf(step));
    if (step.kind === 'call') itemsOf(step.agent_id, turn).push(step);
  }
  return turns;
}

/** As much of it as is known. */
export const lengthOf = (step: Work): number =>
  step.duration_ms ?? (step.kind === 'call' ? (step.wait_ms ?? 0) + (step.execution_ms ?? 0) : 0);
