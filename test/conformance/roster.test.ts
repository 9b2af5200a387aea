import { writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { loadConfig } from '../../src/config/load-config.ts';
import { withReader } from '../../src/service/open-configured.ts';
import { DAY } from '../../src/store/tallies/time-buckets.ts';
import { log, logs, START, tool, traces } from '../support/records.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';

const ROSTER = `user,team
ann@example.com,payments
Bob@example.com,payments
cy@example.com,payments
dee@example.com,search
eve@example.com,search
`;

async function company(settings = {}) {
  const roster = scratch('roster.csv');
  writeFileSync(roster, ROSTER);
  const service = await serve({ roster, ...settings }, { now: () => START + DAY });
  const sent = (n, name, version, { at = START, ...resource } = {}) => {
    const own = { 'user.email': `${name}@example.com`, 'session.id': `s${n}`, at };
    const from = { 'service.version': version, ...resource };
    return [traces([tool(n, own)], from), logs([log('api_request', { ...own, cost_usd: 1 })], from)];
  };
  await service.send(
    ...sent(1, 'ANN', '2.1.200', { at: START - DAY, 'team.id': 'self-chosen' }),
    ...sent(2, 'ANN', '2.1.358'),
    ...sent(3, 'bob', '2.1.200'),
    ...sent(4, 'dee', '1.0.0', { at: START - 20 * DAY, 'service.name': 'an-application' }),
    ...sent(5, 'fay', '2.1.358', { 'team.id': 'tagged' }),
    ...sent(6, 'gus', '2.1.358'),
  );
  return { service, roster };
}

async function teamsOf(service, path = '/stats', measure = 'calls') {
  const { rows } = await service.get(`${path}?group_by=team`);
  return Object.fromEntries(rows.map((row) => [row.team, row[measure]]));
}
const TEAMS = { payments: 3, search: 1, tagged: 1, null: 1 };

test.for([{}, { pseudonym_key: 'sixteen characters or more' }])('the roster gives the team (%j)', async (settings) => {
  const { service } = await company(settings);
  expect(await teamsOf(service)).toEqual(TEAMS);
  expect(await teamsOf(service, '/usage', 'requests')).toEqual(TEAMS);
  expect(await teamsOf(service, '/events', 'count')).toEqual(TEAMS);
  for (const path of ['/calls', '/sessions']) {
    const { rows } = await service.get(`${path}?team=payments`);
    expect(rows.map(({ team }) => team)).toEqual(['payments', 'payments', 'payments']);
  }
  expect((await service.get('/status')).coverage).toMatchObject({ silent: { count: 2 }, too_old: { count: 1 } });
});

test.for([{}, { pseudonym_key: 'sixteen characters or more' }])('every spelling is one user (%j)', async (settings) => {
  const spellings = ['Émile@example.com', 'émile@EXAMPLE.com', 'E\u0301mile@example.com', 'e\u0301mile@example.com'];
  const roster = scratch('roster.csv');
  writeFileSync(roster, `user,team\n${spellings[2]},payments\n`);
  const service = await serve({ roster, ...settings });
  for (const [n, email] of spellings.entries()) {
    const own = { 'user.email': email, 'session.id': `s${n}` };
    await service.send(
      traces([tool(n + 1, own)], { 'team.id': 'search' }),
      logs([log('api_request', { ...own, cost_usd: 1 })]),
    );
  }
  expect((await service.get('/stats?group_by=user,team')).rows).toMatchObject([{ team: 'payments', calls: 4 }]);
  for (const path of ['/calls', '/sessions', '/events']) {
    expect((await service.get(`${path}?team=payments`)).rows).toHaveLength(4);
    expect((await service.get(`${path}?team=search`)).rows).toEqual([]);
  }
  const view = await withReader(loadConfig(service.store, {}), (store) =>
    store.sql('SELECT DISTINCT user, team FROM tool_calls', 9),
  );
  expect(view.rows).toEqual([[expect.any(String), 'payments']]);
});

test("a filter and a token's limit take any spelling, and an account's id keeps its case", async () => {
  const service = await serve({
    read_token: 'all',
    limited_tokens: [{ token: 'own', filter: { user: 'ÉMILE@example.com' } }],
  });
  const account = 'user_01BWBeN28AbCdEfGhIjKlMn';
  await service.send(traces([tool(1, { 'user.email': 'Émile@example.com' }), tool(2, { 'user.account_id': account })]));
  const users = async (token, query = '') => {
    const reply = await fetch(`${service.url}/api/v1/calls?${query}`, {
      headers: { authorization: `Bearer ${token}` },
    });
    return (await reply.json()).rows.map(({ user }) => user);
  };
  expect(await users('own')).toEqual(['émile@example.com']);
  expect(await users('all', 'user=E%CC%81mile@Example.com')).toEqual(['émile@example.com']);
  expect(await users('all', `user=${account}`)).toEqual([account]);
});

test('a changed file applies to stored calls, and a broken or absent one changes nothing', async () => {
  const { service, roster } = await company({ log_level: 'silent' });
  writeFileSync(roster, 'user,team\ngus@example.com,new\n');
  const teams = { new: 1, 'self-chosen': 1, tagged: 1, null: 3 };
  await vi.waitFor(async () => expect(await teamsOf(service)).toEqual(teams), { timeout: 20_000 });
  writeFileSync(roster, 'half a fi');
  await service.close();
  await expect(serve({ roster }, { store: service.store })).rejects.toThrow('needs a row of titles');
  expect(await teamsOf(await serve({}, { store: service.store }))).toEqual(teams);
});

test('coverage says who has sent nothing, and who is on a client too old', async () => {
  const { service } = await company();
  const { coverage, findings } = await service.get('/status');
  const list = (...rows) => ({ count: rows.length, rows });
  const person = (name, team, more = {}) => ({ user: `${name}@example.com`, team, ...more });
  expect(coverage).toEqual({
    people: 5,
    silent: list(person('cy', 'payments'), person('eve', 'search')),
    lapsed: list(person('dee', 'search', { last_seen: new Date(START - 20 * DAY).toISOString() })),
    too_old: list(person('bob', 'payments', { version: '2.1.200' })),
    unlisted: list(person('fay', null), person('gus', null)),
  });
  expect(findings.find(({ code }) => code === 'roster_silent').message).toContain('2 of 5 people');
  expect((await (await serve()).get('/status')).coverage).toBeNull();
});

test("coverage keeps to a token's limits", async () => {
  const { service } = await company({
    limited_tokens: [
      { token: 'team', filter: { team: 'search' } },
      { token: 'version', filter: { version: '2.1.358' } },
      { token: 'sums', aggregates_only: true },
    ],
  });
  const text = async (token, path = '/status') =>
    (await fetch(`${service.url}/api/v1${path}`, { headers: { authorization: `Bearer ${token}` } })).text();
  expect((await text('team')).match(/\w+(?=@example)/g)).toEqual(['eve', 'dee']);
  for (const token of ['version', 'sums']) expect(JSON.parse(await text(token)).coverage).toBeNull();
  expect(JSON.parse(await text('version', '/events?team=payments')).rows).toHaveLength(1);
});
