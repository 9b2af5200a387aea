import Type from 'typebox';
import { CALL_DIMENSIONS } from '../calls/dimensions.ts';
import { CURSOR, NEXT_CURSOR, pageOf } from '../insights/asking/cursor.ts';
import { question } from '../insights/asking/question.ts';
import { limit, several } from '../insights/asking/schemas.ts';
import { Problem } from '../runtime/problem.ts';
import { Title } from './choices.ts';
import { gather } from './content/gather.ts';
import { Report } from './content/report.ts';
import { Alert, Notice, Run, readDocuments } from './documents.ts';
import { RENDERINGS } from './render/renderings.ts';

const TEAM = { team: several('Only those whose filters name this team') };

const isOfTeam = ({ filters }: Pick<Run, 'filters'>, teams: readonly string[] | undefined) =>
  teams?.some((team) => filters?.team?.includes(team)) ?? true;

export const report = question({
  path: '/report',
  summary: 'A report on any period and filter: findings in plain words, and the figures behind them',
  dimensions: CALL_DIMENSIONS,
  parameters: { title: Title },
  answer: Report,
  renderings: RENDERINGS,
  ask: (store, asked) => gather(store, asked, asked.query.title),
});

export const runs = question({
  path: '/reports',
  summary: 'Runs of scheduled reports, newest first, with the state of their deliveries',
  parameters: { schedule: several('Only the runs of this schedule'), ...TEAM, limit: limit(100, 1000), ...CURSOR },
  answer: Type.Object({ rows: Type.Array(Run), ...NEXT_CURSOR }),
  async ask(store, { query }) {
    const isSelected = (each: Run) => (query.schedule?.includes(each.schedule) ?? true) && isOfTeam(each, query.team);
    const { page, next_cursor } = await pageOf<Run, [string]>(query, {
      name: 'reports',
      like: [''],
      read: async (after) => (await readDocuments(store, 'report_run', { before: after?.[0] })).filter(isSelected),
      positionOf: ({ id }) => [id],
    });
    return { rows: page, next_cursor };
  },
});

export const run = question({
  path: '/reports/:id',
  summary: 'One run, with the report as it was sent',
  parameters: { id: Type.String() },
  answer: Type.Object({ ...Run.properties, report: Report }),
  renderings: Object.fromEntries(
    Object.entries(RENDERINGS).map(([format, { headers, render }]) => [
      format,
      { headers, render: (answer: { report: Report }) => render(answer.report) },
    ]),
  ),
  async ask(store, { query: { id } }) {
    const [found] = await readDocuments(store, 'report_run', { id });
    const [content] = await readDocuments(store, 'report_content', { id });
    if (!found || !content)
      throw new Problem('not_found', `there is no run "${id}"; /reports lists those that are kept`);
    return { ...found, report: content };
  },
});

export const alerts = question({
  path: '/alerts',
  summary: 'The state of each alert, those that fire first, and the latest messages with their deliveries',
  parameters: {
    ...TEAM,
    limit: Type.Integer({ minimum: 1, maximum: 1000, default: 50, description: 'The most notices' }),
  },
  answer: Type.Object({ rows: Type.Array(Alert), notices: Type.Array(Notice, { description: 'Newest first' }) }),
  async ask(store, { query }) {
    const states = (await readDocuments(store, 'alert_state')).filter((each) => isOfTeam(each, query.team));
    const rows = states.reverse().map(({ rule: _, ...alert }) => alert);
    const notices = await readDocuments(store, 'alert_notice', query.team ? {} : { limit: query.limit });
    return {
      rows: rows.sort((a, b) => Number(b.state === 'firing') - Number(a.state === 'firing')),
      notices: notices
        .filter(({ alert }) => !query.team || rows.some(({ name }) => name === alert))
        .slice(0, query.limit),
    };
  },
});
