import { afterEach, expect, test, vi } from 'vitest';
import { personOf } from '../../src/api/access/grants.ts';
import { accessOf } from '../../src/config/access-of.ts';
import { loadConfig } from '../../src/config/load-config.ts';
import { pseudonym } from '../../src/sources/privacy/privacy.ts';
import { serve } from '../support/serve.ts';
import { company, FORGERIES } from '../support/sign-on.ts';

const acme = company();
afterEach(() => {
  Object.assign(acme, { forged: {}, isSignedByAnother: false, later: 0 });
  vi.restoreAllMocks();
});

/** Follows redirects with cookies, as a browser would, up to the service's reply to the callback. */
async function signIn(login, { to = '', change = (url) => url } = {}) {
  const jar = new Map();
  for (let url = `${acme.site}/auth/sign-in?to=${encodeURIComponent(to)}`; ; ) {
    const isLast = url.includes('/auth/callback?');
    const address = isLast ? change(url) : url.includes('/interaction/') ? `${url}?login=${login}` : url;
    const reply = await fetch(address, { redirect: 'manual', headers: { cookie: [...jar.values()].join('; ') } });
    for (const cookie of reply.headers.getSetCookie()) jar.set(cookie.split('=')[0], cookie.split(';')[0]);
    if (!isLast) url = new URL(reply.headers.get('location'), url).href;
    else {
      const ask = (path, init = {}) =>
        fetch(acme.site + path, { ...init, headers: { cookie: jar.get('toolscope') ?? '', ...init.headers } });
      return { reply, ask, status: async (path, init) => (await ask(`/api/v1${path}`, init)).status };
    }
  }
}

test.for([
  ['sam', ['ann', 'bob', 'cat']],
  ['lee', ['ann', 'bob']],
  ['ann', ['ann']],
])('%s reads the commands of %j', async ([login, names]) => {
  const logged = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const { ask, status } = await signIn(login);
  expect(await (await ask('/api/v1/access')).json()).toMatchObject({ user: `${login}@example.com` });
  const { rows } = await (await ask('/api/v1/calls?search=push')).json();
  expect(rows.map(({ command }) => command.split(' ')[2]).sort()).toEqual(names);
  expect([await status('/stats'), await status('/alerts')]).toEqual([200, login === 'sam' ? 200 : 403]);

  const lines = logged.mock.calls.map(([line]) => String(line)).filter((line) => line.includes('"reader"'));
  const read = { reader: `${login}@example.com`, route: '/api/v1/calls', searched: true };
  expect(lines.map((line) => JSON.parse(line))).toMatchObject(login === 'ann' ? [] : [read]);
  expect(lines.join()).not.toContain('push');
});

test('a reader of aggregates gets no call, and tokens work as before', async () => {
  const { status } = await signIn('fay');
  expect([await status('/stats'), await status('/calls')]).toEqual([200, 403]);
  const bearer = (token) => ({ headers: { authorization: `Bearer ${token}` } });
  expect([await status('/calls', bearer('all')), await status('/stats', bearer('none'))]).toEqual([200, 401]);
});

async function expectRefused({ reply, status }, reason) {
  expect([reply.status, await reply.text()]).toEqual([403, expect.stringContaining(reason)]);
  expect(await status('/stats')).toBe(401);
}

test('someone whom no grant fits, or whose email is unverified, gets nothing', async () => {
  await expectRefused(await signIn('eve'), 'has not been given access');
  await expectRefused(await signIn('mal'), 'no verified "email"');
});

test.for(FORGERIES)('a token with a wrong %s signs nobody in', async ([, forged, reason]) => {
  acme.forged = forged;
  await expectRefused(await signIn('sam'), reason);
});

test('nor does a wrong state or signature', async () => {
  await expectRefused(await signIn('sam', { change: (url) => url.replace('state=', 'state=x') }), '"state"');
  acme.isSignedByAnother = true;
  await expectRefused(await signIn('sam'), 'signature');
});

test('a session ends when its time is up, or at signing out, and is of no use to another origin', async () => {
  const { ask, status, reply } = await signIn('sam');
  expect(reply.headers.getSetCookie().at(-1)).toMatch(
    /^toolscope=[\w-]{43}; Max-Age=28800; Path=\/; HttpOnly; SameSite=Lax$/,
  );
  const foreign = { headers: { origin: 'http://localhost:1' } };
  expect([
    await status('/stats', foreign),
    (await ask('/auth/sign-out', { method: 'POST', ...foreign })).status,
  ]).toEqual([403, 403]);
  acme.later = 8 * 3_600_000;
  expect(await status('/stats')).toBe(401);
  acme.later = 0;
  expect(await status('/stats')).toBe(200);
  await ask('/auth/sign-out', { method: 'POST' });
  expect(await status('/stats')).toBe(401);
});

test('signing in leads back only to a page of the dashboard', async () => {
  const back = async (to) => (await signIn('ann', { to })).reply.headers.get('location');
  expect([await back('#/calls?a=b'), await back('//elsewhere.example')]).toEqual([
    `${acme.site}/#/calls?a=b`,
    `${acme.site}/`,
  ]);
});

const SIGN_ON = { issuer: 'https://login.example.com', client_id: 'a', grants: [{ when: { sub: '*' }, sees: 'own' }] };
const URL_OF = { url: 'https://scope.example.com' };
const signOnOf = (more, settings = URL_OF) =>
  accessOf(loadConfig({ ...settings, sign_on: { ...SIGN_ON, ...more } }, {})).signOn;

test('sign-on alone shuts the door, and under https its cookies are secure', async () => {
  const { url, refusal } = await serve({ ...URL_OF, sign_on: { ...SIGN_ON, issuer: acme.issuer } });
  expect((await refusal('/stats')).status).toBe(401);
  const { headers } = await fetch(`${url}/auth/sign-in`, { redirect: 'manual' });
  expect(headers.get('set-cookie')).toMatch(/^__Host-.*; HttpOnly; Secure; SameSite=Lax$/);
});

test('teams come from every grant that fits, and own data follows a pseudonym', () => {
  const grants = [
    { when: { 'realm.roles': 'lead' }, sees: 'team', team_claim: 'department' },
    { when: { 'realm.roles': 'lead', site: 'york' }, sees: 'team', team: ['search'] },
    ...SIGN_ON.grants,
  ];
  const filtersOf = (claims, key = null) =>
    personOf({ sub: '1', email: 'Émile@example.com', ...claims }, signOnOf({ grants }), key).limits.filters;
  const lead = { realm: { roles: ['lead'] } };
  expect(filtersOf({ ...lead, department: 'web', site: 'york' })).toEqual([
    { dimension: 'team', values: ['web', 'search'] },
  ]);
  expect(filtersOf(lead)).toEqual([{ dimension: 'user', values: ['émile@example.com'] }]);
  expect(filtersOf({}, 'key')[0].values).toEqual([pseudonym('émile@example.com', 'key')]);
});

test.for([
  [{}, {}, 'needs `url`'],
  [{}, { url: 'http://scope.example.com' }, 'url must be an https://'],
  [{ issuer: 'http://login.example.com' }, URL_OF, 'issuer must be an https://'],
  [{ grants: [{ when: {}, sees: 'own' }] }, URL_OF, 'fewer than 1 properties'],
  [{ grants: [{ when: { a: 'b' }, sees: 'everything', team: 'c' }] }, URL_OF, 'nothing else takes them'],
  [{ client_secret_env: 'NO_SUCH_VARIABLE' }, URL_OF, 'is not set'],
])('sign-on with %j and %j is refused', ([more, settings, message]) =>
  expect(() => signOnOf(more, settings)).toThrow(message),
);
