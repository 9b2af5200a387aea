import type { Person } from '../../src/demo/model/company.ts';
import { generateSessions, type TrafficOptions } from '../../src/demo/model/generate-sessions.ts';
import type { Advice } from '../../src/insights/advice/advice.ts';
import type { Replay } from '../../src/insights/advice/replay.ts';
import { rangeParameters } from '../question.ts';
import { number, type Row, type Section } from '../section.ts';
import type { Server } from '../servers/start-server.ts';
import { requestsOf } from '../traffic/requests.ts';
import { send } from '../traffic/send.ts';
import { overHttp } from '../traffic/transports.ts';
import { dayMs, type Workbench } from '../workbench.ts';

const company = { users: 200, days: 90, calls: 60_000 };
const developers = { users: 40, days: 14, calls: 20_000 };

/** Whether proposed rules hold up in a later period, which they were not made from. Nothing here is timed. */
export const rules: Section = {
  name: 'rules',
  async *run(bench) {
    yield* await withTraffic(bench, company, async (server, end) => [
      await forCompany(server, end, false),
      await forCompany(server, end, true),
    ]);
    const recast = (person: Person) => ({ ...person, team: { ...person.team, sendsCommandText: true } });
    for (const seed of [1, 2, 3]) {
      yield await withTraffic(bench, { ...developers, seed, recast }, (server, end) =>
        forEachPerson(server, end, seed),
      );
    }
  },
};

function withTraffic<T>(
  bench: Workbench,
  options: Omit<TrafficOptions, 'end'>,
  use: (server: Server, end: number) => Promise<T>,
) {
  const { end } = bench.traffic;
  const load = async (server: Server) => {
    await send(requestsOf(generateSessions({ ...options, end }), { batchSize: 4000 }), 2, () =>
      overHttp(server.httpPort),
    );
    return use(server, end);
  };
  return bench.withToolscope(bench.scratch('toolscope.db'), load, ['--query-timeout', '600']);
}

async function ask<Answer>({ httpPort }: Server, path: string, body?: unknown): Promise<Answer> {
  const request = body ? { method: 'POST', body: JSON.stringify(body) } : {};
  const response = await fetch(`http://127.0.0.1:${httpPort}/api/v1${path}`, request);
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return (await response.json()) as Answer;
}

/** Advice from before a time, and its replay on what came after. */
async function tried(server: Server, split: number, filter: string, kind: string) {
  const advice = await ask<Advice>(server, `/advice?${rangeParameters({ to: split })}&${filter}&${kind}`);
  const later = `/advice/simulate?merge=true&${rangeParameters({ from: split })}&${filter}`;
  return { rules: advice.rows.length, ...(await ask<Replay>(server, later, advice.settings)) };
}

const percent = (share: number) => `${number(share * 100)}%`;

function costs(replays: readonly Replay[]): string {
  const sum = (of: (replay: Replay) => number) => number(replays.reduce((all, replay) => all + of(replay), 0));
  return (
    `${sum(({ removed }) => removed.prompts)} prompts ended and ${sum(({ added }) => added.prompts)} added; refused calls that would run: ` +
    `${sum(({ refused_would_run }) => refused_would_run.person)} of people, ` +
    `${sum(({ refused_would_run }) => refused_would_run.classifier)} of the classifier, ` +
    `${sum(({ refused_would_run }) => refused_would_run.hook)} of hooks, ` +
    `and perhaps ${sum(({ refused_would_run }) => refused_would_run.perhaps)} more`
  );
}

async function forCompany(server: Server, end: number, modes: boolean): Promise<Row> {
  const split = end - 30 * dayMs;
  const replay = await tried(server, split, '', `modes=${modes}`);
  const { lost_ms, all_tools_lost_share } = replay.removed;
  const share = lost_ms / (await lostWithText(server, split));
  return {
    work: `Time lost removed in 30 days, by ${replay.rules} rules from the 60 before, ${modes ? 'with' : 'without'} modes`,
    measured: `${percent(share)} of that with text or a subject, ${percent(all_tools_lost_share ?? 0)} of all; ${costs([replay])}`,
    target: '≥ 65%',
    met: share >= 0.65,
  };
}

async function lostWithText(server: Server, from: number): Promise<number> {
  type Page = {
    rows: { command: string | null; subject: string | null; lost_ms: number | null }[];
    next_cursor: string | null;
  };
  let lost = 0;
  for (let cursor: string | null = ''; cursor !== null; ) {
    const page: Page = await ask(
      server,
      `/calls?decided_by=person&limit=1000&${rangeParameters({ from })}${cursor && `&cursor=${cursor}`}`,
    );
    for (const { command, subject, lost_ms } of page.rows) if (command ?? subject) lost += lost_ms ?? 0;
    cursor = page.next_cursor;
  }
  return lost;
}

async function forEachPerson(server: Server, end: number, seed: number): Promise<Row> {
  const { rows } = await ask<{ rows: { user: string }[] }>(server, '/stats?group_by=user');
  const replays = [];
  for (const { user } of rows) replays.push(await tried(server, end - 7 * dayMs, `user=${user}`, 'personal=true'));
  const helped = replays.filter((each) => each.rules > 0).length;
  const lost = replays.reduce((sum, { total }) => sum + (total.lost_ms ?? 0), 0);
  const share =
    replays.reduce((sum, { total, removed }) => sum + (total.lost_ms ?? 0) * (removed.lost_share ?? 0), 0) / lost;
  return {
    work: `Personal advice from 7 days, replayed on the next 7, seed ${seed}`,
    measured: `${helped} of ${developers.users} get a rule; ${percent(share)} of the time lost at Bash prompts; ${costs(replays)}`,
    target: '≥ 28, ≥ 30%',
    met: helped >= 28 && share >= 0.3,
  };
}
