import { Random } from '../random.ts';
import { type Action, afterBadUpdate, pickAction } from './action.ts';
import { BAD_UPDATE, type PermissionMode, type Person, pickMode } from './company.ts';
import { decidePermission, type Entrypoint, type Permission, type Setting } from './permission.ts';
import type { Call, Execution, ModelRequest, Session, Subagent, Turn } from './session.ts';

/** All that is needed to play a session; a plan always plays the same way. */
export interface SessionPlan {
  readonly seed: number;
  readonly index: number;
  readonly person: Person;
  readonly start: number;
  readonly calls: number;
  /** For this long the person is gone while the session's first prompt stands open. */
  readonly absenceMs: number;
}

interface TurnInPlay {
  readonly random: Random;
  readonly setting: Setting;
  readonly model: Model;
  readonly requests: ModelRequest[];
  readonly calls: Call[];
  /** What is still to come of the plan's absence, shared by the session's turns. */
  readonly absence: { ms: number };
  now: number;
}

const entrypoints: readonly { weight: number; name: Entrypoint }[] = [
  { weight: 75, name: 'cli' },
  { weight: 21, name: 'claude-vscode' },
  { weight: 4, name: 'sdk-cli' },
];

// The prices are invented, in the proportions of real ones.
const models = [
  { weight: 55, name: 'claude-opus-5-6', microsPerInputToken: 4 },
  { weight: 38, name: 'claude-sonnet-5', microsPerInputToken: 2 },
  { weight: 7, name: 'claude-haiku-4-5', microsPerInputToken: 1 },
];
type Model = (typeof models)[number];

const delegation: Action = { tool: 'Agent', risk: 'read_only', medianMs: 0, failureRate: 0 };

export function playSession({ seed, index, person, start, calls, absenceMs }: SessionPlan): Session {
  const random = new Random(seed, index + 1);
  const entrypoint = random.weighted(entrypoints).name;
  const model = random.weighted(models);
  const turns: Turn[] = [];
  const absence = { ms: absenceMs };
  let mode: PermissionMode = person.usualMode;
  let now = start + random.between(500, 20_000);
  for (let left = calls; left > 0; ) {
    if (turns.length > 0) now += random.around(70_000, 1, 1_800_000);
    if (turns.length > 0 && random.chance(0.05)) mode = pickMode(person.version, random);
    const count = entrypoint === 'sdk-cli' ? left : random.around(9, 0.8, left);
    const setting = { person, entrypoint, mode };
    const play: TurnInPlay = { random, setting, model, requests: [], calls: [], absence, now };
    playAgent(play, count, undefined);
    const ids = { promptId: random.uuid(), traceId: random.hex(32), spanId: random.hex(16) };
    turns.push({ ...ids, start: now, end: play.now, mode, requests: play.requests, calls: play.calls });
    now = play.now;
    left -= count;
  }
  const repository = random.chance(0.96) ? random.favour(person.team.repositories) : undefined;
  return { id: random.uuid(), person, entrypoint, repository, start, end: now + random.between(50, 4000), turns };
}

/** The loop of an agent: ask the model, make the calls that it wants, and ask again until it has answered. */
function playAgent(play: TurnInPlay, calls: number, subagent: Subagent | undefined): void {
  const { random, setting } = play;
  const target = play.calls.length + calls;
  while (play.calls.length < target) {
    const request = askModel(play, subagent, false);
    const left = target - play.calls.length;
    if (!subagent && left > 4 && random.chance(0.04)) {
      delegate(play, request, random.between(4, Math.min(left, 21)));
      continue;
    }
    for (let wanted = random.around(1.4, 0.6, left); wanted > 0; wanted--) {
      const picked = pickAction(setting.person.team.stack, random);
      const action = setting.person.version === BAD_UPDATE ? afterBadUpdate(picked, random) : picked;
      playCall(play, request, action, () => execute(action, random));
    }
  }
  askModel(play, subagent, true);
}

function playCall(play: TurnInPlay, request: ModelRequest, action: Action, run: () => Execution): void {
  const { random } = play;
  const start = play.now;
  const permission = inItsTurn(play, decidePermission(action, play.setting, random));
  play.now += permission.waitMs;
  const execution = permission.decision === 'accept' ? run() : undefined;
  const durationMs = permission.waitMs + (execution?.durationMs ?? 0) + random.between(0, 3);
  const { tool, command } = action;
  const isFormatted = play.setting.person.team.hasFormatHook && execution?.succeeded && /^(Edit|Write)$/.test(tool);
  const formatting = isFormatted
    ? { durationMs: random.around(2600, 0.5), succeeded: !random.chance(0.03) }
    : undefined;
  play.calls.push({
    toolUseId: `toolu_${random.hex(24)}`,
    request,
    tool,
    command,
    start,
    durationMs,
    permission,
    execution,
    formatting,
  });
  play.now = start + durationMs + (formatting?.durationMs ?? 0) + random.between(1, 15);
}

/** A person answers one prompt at a time, so one that comes while another is open also waits for that. */
function inItsTurn({ calls, absence, now }: TurnInPlay, permission: Permission): Permission {
  if (permission.decidedBy !== 'person') return permission;
  const answers = calls.map(({ start, permission: { decidedBy, waitMs } }) =>
    decidedBy === 'person' && start <= now ? start + waitMs : now,
  );
  const waitMs = Math.max(now, ...answers) - now + absence.ms + permission.waitMs;
  absence.ms = 0;
  return { ...permission, waitMs };
}

function execute(action: Action, random: Random): Execution {
  const durationMs = random.around(action.medianMs, 0.8, 600_000);
  return { spanId: random.hex(16), durationMs, succeeded: !random.chance(action.failureRate) };
}

/** Shares at most `calls`, the `Agent` calls included, among up to three subagents that work at once. */
function delegate(play: TurnInPlay, request: ModelRequest, calls: number): void {
  const { random, now: start } = play;
  const agents = random.between(1, Math.min(3, Math.floor(calls / 2)));
  let end = start;
  for (let agent = 0; agent < agents; agent++) {
    play.now = start + agent * 10;
    playCall(play, request, delegation, () => {
      const [begun, spanId] = [play.now, random.hex(16)];
      playAgent(play, Math.floor(calls / agents) - 1, { id: `a${random.hex(16)}`, parentSpanId: spanId });
      return { spanId, durationMs: play.now - begun, succeeded: true };
    });
    end = Math.max(end, play.now);
  }
  play.now = end;
}

function askModel(play: TurnInPlay, subagent: Subagent | undefined, endsTurn: boolean): ModelRequest {
  const { random, model } = play;
  const inputTokens = random.around(40, 1.3);
  const outputTokens = random.around(280, 0.9, 16_000);
  const cacheReadTokens = random.around(48_000, 0.6, 900_000);
  const cacheCreationTokens = random.around(1100, 1.1, 200_000);
  const billedTokens = inputTokens + 5 * outputTokens + cacheReadTokens / 20 + 1.25 * cacheCreationTokens;
  const request: ModelRequest = {
    id: `req_${random.hex(24)}`,
    subagent,
    model: model.name,
    start: play.now,
    durationMs: random.around(1400, 0.5) + outputTokens * 12,
    endsTurn,
    inputTokens,
    outputTokens,
    cacheReadTokens,
    cacheCreationTokens,
    costMicros: Math.round(billedTokens * model.microsPerInputToken),
  };
  play.requests.push(request);
  play.now += request.durationMs + random.between(1, 10);
  return request;
}
