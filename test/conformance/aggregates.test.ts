import { expect, test } from 'vitest';
import { aggregated } from '../../src/api/access/aggregates.ts';
import { tooManyGroups } from '../../src/store/tallies/groups.ts';
import { log, logs, START, tool, traces } from '../support/records.ts';
import { sharedService } from '../support/shared-service.ts';

const DAY = 86_400_000;
const MIDNIGHT = Math.floor(START / DAY) * DAY;
const NOW = MIDNIGHT + 2.5 * DAY;
const iso = (time) => new Date(time).toISOString();

let made = 0;
function work(repository, people, values = {}) {
  const resource = { 'vcs.owner.name': 'acme', 'vcs.repository.name': repository };
  const who = people.map((name) => ({ 'user.email': `${name}@example.com`, 'session.id': `s${++made}`, n: made }));
  return [
    traces(
      who.map(({ n, ...own }) => tool(n, { ...own, ...values })),
      resource,
    ),
    logs(
      who.map(({ n, ...own }) => log('api_request', { ...own, request_id: `r${n}`, cost_usd: 1 })),
      resource,
    ),
  ];
}

const SIX = [...'abcdef'];
const service = sharedService(
  ({ send }) =>
    send(
      ...work('shop', SIX),
      ...work('shop', ['a'], { bash_command_class: 'network' }),
      ...work('diary', ['ann']),
      work('shop', ['a'], { at: MIDNIGHT + DAY })[0],
      work('shop', SIX, { at: NOW - 1000 })[0],
    ),
  {
    now: () => NOW,
    settings: {
      limited_tokens: [
        { token: 'five', aggregates_only: true },
        { token: 'one', aggregates_only: true, min_people: 1 },
      ],
    },
  },
);

async function get(path, token = 'five') {
  const response = await fetch(`${service.url}/api/v1${path}`, { headers: { authorization: `Bearer ${token}` } });
  return response.ok ? response.json() : response.status;
}
const calls = async (query, token) => (await get(`/stats?${query}`, token)).total.calls;

test('a small group is in no row and no total', async () => {
  expect(await get('/stats?group_by=repository')).toMatchObject({
    total: { calls: 8 },
    rows: [{ repository: 'acme/shop', calls: 8 }],
    warnings: [expect.stringContaining('fewer than 5 people')],
  });
  expect(await get('/bash/classes')).toMatchObject({ total: { calls: 7 }, rows: [{ bash_command_class: 'vcs' }] });
  expect((await get('/stats?interval=day')).rows).toMatchObject([{ calls: 7 }]);
  expect((await get('/usage?group_by=repository')).rows).toMatchObject([{ repository: 'acme/shop', cost_usd: 7 }]);
  expect(await calls('', 'one')).toBe(9);
});

test('nor can it be had by a filter, or by taking one total from another', async () => {
  expect(await calls('repository=acme/diary')).toBe(0);
  expect(await calls('bash_command_class=network')).toBe(0);
  expect(await calls(`from=${iso(MIDNIGHT + DAY)}`)).toBe(0);
  expect(await calls('bash_command_class=network&bash_command_class=vcs')).toBe(await calls('bash_command_class=vcs'));
  expect([await calls(''), await calls('repository=acme/diary&repository=acme/shop')]).toEqual([8, 8]);
  expect([(await get('/usage')).total.cost_usd, (await get('/status')).calls]).toEqual([7, 8]);
});

test('only whole UTC days that have ended are read', async () => {
  const day = { from: iso(MIDNIGHT).replace('.000', ''), total: { calls: 7 } };
  expect(await get(`/stats?from=${iso(START + 1)}&to=${iso(START + 2)}`)).toMatchObject(day);
  expect(await get(`/stats?from=${iso(MIDNIGHT).slice(0, 10)}&to=${iso(START)}&tz=Asia/Tokyo`)).toMatchObject(day);
  expect(await calls('from=1h')).toBe(0);
  expect(await get('/stats?interval=hour')).toBe(403);
  expect((await get('/report?from=2d')).interval).toBe('day');
});

test('a missing signal is still found', async () => {
  expect((await get('/status')).findings.map(({ code }) => code)).toEqual(['spans_without_events', 'not_checked']);
});

test('people are counted over more groups than a store gives at once', async () => {
  const tally = async ({ from, to }, { by }) => {
    if (by.includes('user') && to - from > DAY) throw tooManyGroups();
    const values = by.map((name) => (name === 'user' ? `person of day ${Math.floor(from / DAY)}` : 'large'));
    return { groups: [{ values, time: null, tally: {} }], isPartial: false };
  };
  const shown = async (days) => {
    const limited = aggregated(tally, { by: ['team'], minPeople: 5 }, [], NOW);
    return (await limited({ from: 0, to: days * DAY, filters: [] }, { by: ['team'] })).groups.length;
  };
  expect([await shown(4), await shown(8)]).toEqual([0, 1]);
});
