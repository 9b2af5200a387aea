import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load-config.ts';
import { planForgetting } from '../../src/service/forget-person.ts';
import { withWriter } from '../../src/service/open-configured.ts';
import { DAY } from '../../src/store/tallies/time-buckets.ts';
import { answersOf } from '../support/answers.ts';
import { flagsOf, toolscope } from '../support/command-line.ts';
import { GENERATED_END, generatedBodies, sendBodies } from '../support/generated.ts';
import { log, logs, metrics, point, tool, traces, wait } from '../support/records.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { archiveText, fileText } from '../support/stored-text.ts';
import { prune, rebuild } from '../support/with-store.ts';

async function forget(service, user, env = {}) {
  const { code, stdout, stderr } = await toolscope(['forget', '--user', user, ...flagsOf(service.store)], { env });
  expect(code, stderr).toBe(0);
  return stdout;
}
const usersOf = async (service) => (await service.get('/stats?group_by=user&sort=user')).rows.map(({ user }) => user);

test("a person goes from a running service, and nobody else's figures change", async () => {
  const service = await serve();
  await sendBodies(service, generatedBodies());
  const [person, ...others] = await usersOf(service);
  const theirs = await answersOf(service, `user=${person}`);
  const rest = await answersOf(service, others.map((user) => `user=${user}`).join('&'));

  expect(await forget(service, person.toUpperCase())).toMatch(/^Removed [\d,]+ records/);
  expect(await answersOf(service)).toEqual(rest);
  const archive = await archiveText(service.store);
  const sessions = theirs['/sessions?limit=500'].rows.map(({ session_id }) => session_id);
  expect([person, ...sessions].filter((id) => archive.includes(id))).toEqual([]);
  expect(archive).toContain(others[0]);

  expect(await forget(service, person)).toContain('No record');
  await service.send(traces([tool(1, { 'user.email': 'new@example.com' })]));
  expect(await usersOf(service)).toEqual([...others, 'new@example.com'].sort());
});

test('their other ids go too, but not the others who share their machine', async () => {
  const service = await serve();
  const ann = { 'user.email': 'ann@example.com', 'user.account_uuid': 'account-of-ann', 'user.id': 'machine' };
  await service.send(
    traces([
      tool(1, { ...ann, 'session.id': 'a' }),
      wait(9, { ...ann, 'session.id': 'a' }),
      tool(2, { 'user.account_uuid': 'account-of-ann', 'session.id': undefined }),
      tool(3, { 'user.email': 'joann@example.com', 'user.id': 'machine', 'session.id': 'b' }),
    ]),
    metrics([point('claude_code.cost.usage', 1.5, { ...ann, 'session.id': 'a' })]),
  );
  await forget(service, 'ann@example.com');
  expect(await usersOf(service)).toEqual(['joann@example.com']);
  expect(await archiveText(service.store)).not.toContain('account-of-ann');
  expect(await service.get('/status')).toMatchObject({ unjoined_parts: 0, rows: [{ count: 1 }] });
  expect((await service.get('/usage?group_by=user')).rows).toEqual([]);
});

/** Resolves with the calls that are left. */
async function leftAfter(senders, user, shared = undefined) {
  const service = await serve();
  await service.send(traces(senders.map((ids, n) => tool(n + 1, { 'session.id': `s${n + 1}`, ...ids }))));
  await (await planForgetting(loadConfig(service.store, {}), [user], shared)).carryOut();
  const left = async () =>
    (await service.get('/calls')).rows.map(({ tool_use_id }) => Number(tool_use_id.slice(6))).sort();
  const before = await left();
  await rebuild(service.store);
  expect(await left()).toEqual(before);
  return before;
}
const ANN = { 'user.email': 'ann@example.com', 'user.id': 'm1' };
const SIGN_IN = { 'user.email': 'team@example.com', 'user.account_uuid': 'account' };

test("an id is followed only where it is that person's alone", async () => {
  const senders = [
    { ...SIGN_IN, 'enduser.id': 'ann', 'user.id': 'm1', 'git.email': 'ann@example.com' },
    { 'user.id': 'm1' },
    { ...SIGN_IN, 'enduser.id': 'bob', 'user.id': 'm2' },
    { ...SIGN_IN, 'user.id': 'm3' },
    { 'git.email': 'Ann@example.com' },
    { 'session.id': 's1' },
  ];
  expect(await leftAfter(senders, 'ann')).toEqual([2, 3, 4]);
});

test('a person is found by their login, and the rest of a session that they share stays', async () => {
  const senders = [
    { 'process.owner': 'ann', 'user.id': 'm1' },
    { 'process.owner': 'bob', 'user.id': 'm1', 'session.id': 's1' },
    { 'process.owner': 'ann', 'user.id': 'm1', 'session.id': undefined },
    { 'process.owner': 'bob', 'user.id': 'm1', 'session.id': undefined },
  ];
  expect(await leftAfter(senders, 'ann')).toEqual([2, 4]);
});

test('an id that names several people is refused, unless it is said whom to take', async () => {
  const colleagues = ['ann', 'bob'].map((name) => ({ ...SIGN_IN, 'enduser.id': name }));
  await expect(leftAfter(colleagues, 'team@example.com')).rejects.toThrow('names several people (ann, bob)');
  await expect(leftAfter([ANN, { 'user.id': 'm1' }], 'm1')).rejects.toThrow('someone without a name');
  expect(await leftAfter([ANN, { 'user.id': 'm1' }], 'm1', 'anonymous')).toEqual([1]);
  expect(await leftAfter([ANN, { 'user.id': 'm1' }, { 'user.id': 'm2' }], 'm1', 'all')).toEqual([3]);
});

test('a login on several machines is refused, unless it is seen to be one person', async () => {
  const roots = ['m1', 'm2'].map((machine) => ({ 'process.owner': 'root', 'user.id': machine }));
  await expect(leftAfter(roots, 'root')).rejects.toThrow('names several people (on m1, on m2)');
  const anns = roots.map((ids) => ({ ...ANN, ...ids }));
  expect(await leftAfter(anns, 'root')).toEqual([]);
});

test("an email on someone else's records does not take them along", async () => {
  const team = { 'team.email': 'payments@example.com' };
  const bob = { 'user.email': 'bob@example.com', 'user.id': 'm2' };
  const senders = [
    { ...ANN, ...team },
    { 'user.id': 'm1', ...team },
    { ...bob, 'manager.email': 'ann@example.com' },
  ];
  expect(await leftAfter(senders, 'ann@example.com')).toEqual([2, 3]);
  const mentioned = leftAfter([ANN, { ...bob, 'mentor.email': 'ann@example.com' }], 'ann@example.com');
  await expect(mentioned).rejects.toThrow('names several people (ann@example.com, bob@example.com)');
});

test('a dry run says what would go, and a name that is also a word takes no report along', async () => {
  const service = await serve();
  await service.send(
    traces([tool(1, { 'enduser.id': 'claude', 'user.id': 'm1' }), tool(2, { 'user.id': 'm1', 'session.id': 'b' })]),
  );
  const body = JSON.stringify({ headline: 'Claude Code ran claude', filters: { team: ['claude'] }, deliveries: [] });
  await withWriter(loadConfig(service.store, {}), (writer) =>
    writer.putDocuments([{ kind: 'report_run', id: '1', body }]),
  );
  const { stdout } = await toolscope(['forget', '--user', 'claude', '--dry-run', ...flagsOf(service.store)]);
  expect(stdout).toBe(`This removes 1 record in 1 session, all that was made from them, and 0 stored reports.
Their ids: claude
Kept, as perhaps someone else's: 1 other record with m1
`);
  expect(await usersOf(service)).toEqual(['claude', 'm1']);
});

test('an id may be a number, or stand in the resource', async () => {
  const service = await serve();
  await service.send(
    traces([tool(1)], { 'enduser.id': 40_417 }),
    traces([tool(2, { 'session.id': 'b' })], { 'enduser.id': 7 }),
  );
  await forget(service, '40417');
  expect(await usersOf(service)).toEqual(['7']);
});

test('a person is found under their pseudonym, and leaves the roster', async () => {
  const pseudonym_key = 'sixteen characters or more';
  const roster = scratch('roster.csv');
  writeFileSync(roster, 'user,team\nann@example.com,payments\nbob@example.com,search\n');
  const service = await serve({ pseudonym_key, roster });
  const from = (name) => ({ 'user.email': `${name}@example.com`, 'session.id': name });
  await service.send(traces([tool(1, from('Ann')), tool(2, from('bob'))]), logs([log('user_prompt', from('Ann'))]));

  expect((await toolscope(['forget', '--user', 'x', ...flagsOf(service.store)])).stderr).toContain('key is missing');
  expect(await forget(service, 'ann@example.com', { TOOLSCOPE_PSEUDONYM_KEY: pseudonym_key })).toContain('2 records');
  expect((await service.get('/stats?group_by=team')).rows).toMatchObject([{ team: 'search', calls: 1 }]);
  expect((await service.get('/status')).coverage).toMatchObject({ people: 1, silent: { count: 0 } });
});

test('stored reports that name them under any id go', async () => {
  const service = await serve();
  await service.send(traces([tool(1, { 'user.email': 'ann@example.com', 'enduser.id': 'login-of-ann' })]));
  const runs = ['Ann@example.com', 'login-of-ann', 'joann@example.com'].map((user, index) => ({
    kind: 'report_run',
    id: `run-${index}`,
    body: JSON.stringify({ id: `run-${index}`, filters: { user: [user] }, deliveries: [] }),
  }));
  await withWriter(loadConfig(service.store, {}), (writer) => writer.putDocuments(runs));
  expect(await forget(service, 'ann@example.com')).toContain('2 stored reports');
  expect((await service.get('/reports')).rows.map(({ id }) => id)).toEqual(['run-2']);
  if (service.store.db) expect(fileText(service.store.db)).not.toMatch(/login-of-ann|Ann@/);
});

test('sealed days, which name nobody, stay', async () => {
  const service = await serve();
  await sendBodies(service, generatedBodies({ calls: 300, days: 5 }));
  await prune(service.store, { callsBefore: GENERATED_END - 2 * DAY });
  const sealed = `/bash/classes?to=${new Date(GENERATED_END - 2 * DAY).toISOString()}`;
  const before = await service.get(sealed);
  expect(before.total.calls).toBeGreaterThan(0);
  await forget(service, (await usersOf(service))[0]);
  expect(await service.get(sealed)).toEqual(before);
});
