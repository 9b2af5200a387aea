import { describe, expect, test } from 'vitest';
import { API_PREFIX, QUESTIONS } from '../../src/api/questions.ts';
import { CALL_DIMENSIONS } from '../../src/calls/dimensions.ts';
import { event, log, logs, run, START, tool, traces, wait } from '../support/records.ts';
import { serve } from '../support/serve.ts';

const TOKENS = {
  min_people: 1,
  ingest_token: ['in'],
  read_token: ['all'],
  limited_tokens: [
    { token: 'team', name: 'Payments', filter: { team: 'payments' } },
    { token: 'repo', filter: { repository: ['acme/payments'] } },
    { token: 'sums', aggregates_only: true },
    { token: 'both', aggregates_only: true, filter: { team: 'payments' }, extra_dimensions: ['resource.floor'] },
  ],
};
const NOW = START + 3 * 86_400_000;

/** What names a person, session or command has "private" in it. Every text has the name of its team. */
function exportsOf(team: string, first: number) {
  const mark = (what) => `private-${what}-${team}`;
  const resource = {
    'team.id': team,
    floor: team,
    'host.name': mark('laptop'),
    'enduser.id': mark('login'),
    'service.version': '2.1.358',
  };
  const own = {
    'session.id': mark('session'),
    'user.email': `${mark('person')}@example.com`,
    'vcs.owner.name': 'acme',
    'vcs.repository.name': team,
  };
  const numbers = Array.from({ length: 12 }, (_, index) => first + index);
  const id = (n) => ({ ...own, tool_use_id: mark(`call${n}`) });
  const command = { full_command: `${mark('program')} build`, bash_argv0: mark('program'), agent_id: mark('agent') };
  return [
    traces(
      numbers.flatMap((n) => [
        tool(n, { ...id(n), ...command, bash_command_class: 'other' }),
        wait(n, own),
        run(n, id(n)),
        tool(n + 20, { ...id(n + 20), full_command: `rm -rf ${mark('folder')}`, bash_argv0: 'rm' }),
        run(n + 20, { ...id(n + 20), success: false, error_class: 'ShellError' }),
        tool(n + 40, {
          ...id(n + 40),
          tool_name: 'Read',
          bash_command_class: undefined,
          bash_argv0: undefined,
          file_path: `/home/${mark('home')}/.env`,
        }),
      ]),
      resource,
    ),
    logs(
      [
        ...numbers.map((n) => event('tool_decision', n, { ...id(n), decision: 'accept', source: 'user_temporary' })),
        log('api_request', { ...own, request_id: mark('request'), model: `model-${team}`, cost_usd: first }),
        log('hook_execution_complete', { ...own, hook_name: `PreToolUse:${team}`, total_duration_ms: first }),
        log('user_prompt', { ...own, prompt_length: first, reviewer: mark('reviewer') }),
      ],
      resource,
    ),
  ];
}

async function company(...teams: string[]) {
  const service = await serve(TOKENS, { now: () => NOW });
  for (const [index, team] of teams.entries()) {
    for (const request of exportsOf(team, 1 + index * 100)) {
      const path = request.resourceSpans ? '/v1/traces' : '/v1/logs';
      expect((await service.post(path, JSON.stringify(request), { authorization: 'Bearer in' })).status).toBe(200);
    }
  }
  const ask = async (token, { url, method = 'GET', body = undefined }) => {
    const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
    const response = await fetch(service.url + url, { method, body, headers });
    return { status: response.status, text: await response.text() };
  };
  const get = async (token, path) => {
    const { status, text } = await ask(token, { url: `/api/v1${path}` });
    return status === 200 ? JSON.parse(text) : status;
  };
  return { ask, get, routes: await routesOf(service) };
}

/** The body of each route that takes one, and a value for each parameter that a route requires. */
const SETTINGS = { permissions: { allow: ['Bash(*)'] } };
const REQUIRED = { adopted: new Date(START).toISOString().slice(0, 10) };
const PRIVATE = ['user', 'session_id', 'agent_id', 'parent_agent_id', 'trace_id', 'tool_use_id', 'bash_argv0'];
const ATTRIBUTES = ['resource.host.name', 'resource.enduser.id'];

/** Every operation of the OpenAPI document, and with `queries` the ways in which it can be asked. */
async function routesOf(service) {
  const { paths } = await (await fetch(`${service.url}/docs/json`)).json();
  return Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([method, { parameters = [], requestBody }]) => {
      const takes = (name) => parameters.find((each) => each.name === name);
      const required = parameters.filter((each) => each.required && each.in === 'query' && !('default' in each.schema));
      const given = required.map(({ name }) => `&${name}=${REQUIRED[name]}`).join('');
      const groups = takes('group_by') ? [...Object.keys(CALL_DIMENSIONS), 'model'].filter(takes) : [];
      const queries = [
        '',
        ...(takes('format')?.schema.enum ?? []).map((format) => `format=${format}`),
        ...(takes('team') ? ['team=search', 'missing=team', 'team=payments&team=search'] : []),
        ...(takes('compare') ? ['from=5d&compare=previous'] : []),
        ...(takes('interval') ? ['interval=hour', 'interval=day&tz=Asia/Kathmandu'] : []),
        ...(takes('group_by') ? [...groups, ...ATTRIBUTES].map((name) => `group_by=${name}`) : []),
      ];
      const requests = (query) =>
        [...new Set(['payments', 'search'].map((team) => path.replace(/\{\w+\}/, `private-session-${team}`)))].map(
          (url) => ({
            url: `${url}?${query}${given}`,
            method: method.toUpperCase(),
            body: requestBody && JSON.stringify(SETTINGS),
          }),
        );
      return { path, takes, requests, all: queries.flatMap(requests) };
    }),
  );
}

describe('every route in the OpenAPI document', () => {
  test('needs a read token', async () => {
    const { ask, routes } = await company('payments');
    expect(routes.length).toBeGreaterThan(8);
    for (const request of routes.flatMap((route) => route.requests(''))) {
      for (const token of [null, 'in', 'wrong']) expect((await ask(token, request)).status, request.url).toBe(401);
      expect([200, 404], request.url).toContain((await ask('all', request)).status);
    }
  });

  test.for(['team', 'repo'])(
    'answers the token "%s" as if nobody else had sent anything, or refuses',
    async (token) => {
      const [shared, alone] = [await company('payments', 'search'), await company('payments')];
      const answered = new Set();
      for (const { path, all } of shared.routes) {
        for (const request of all) {
          const reply = await shared.ask(token, request);
          if (reply.status === 403) continue;
          if (reply.status === 200) answered.add(path.replace('/api/v1', ''));
          expect(reply, request.url).toEqual(await alone.ask(token, request));
        }
      }
      expect([...answered]).toEqual(
        expect.arrayContaining(['/bash/classes', '/stats', '/calls', '/sessions/{id}', '/usage', '/events', '/status']),
      );
    },
  );

  test('shows an aggregate token no person, session or command', async () => {
    const { ask, routes } = await company('payments', 'search');
    const answered = new Set();
    for (const { path, all } of routes) {
      for (const request of all) {
        const { status, text } = await ask('sums', request);
        expect(text, request.url).not.toContain('private');
        // Every time is the start of a UTC day.
        expect(text.replaceAll('%3A', ':'), request.url).not.toMatch(/\d{4}-\d\d-\d\dT(?!00:00:00(\.000)?(Z|\+00:00))/);
        expect([200, 400, 403], request.url).toContain(status);
        if (status === 200) answered.add(path.replace('/api/v1', ''));
      }
    }
    expect([...answered]).toEqual(
      expect.arrayContaining(['/bash/classes', '/stats', '/usage', '/report', '/status', '/access']),
    );
  });

  test('refuses an aggregate token any filter or grouping by one', async () => {
    const { ask, routes } = await company('payments');
    for (const { takes, requests } of routes) {
      const names = [...PRIVATE.filter(takes), ...(takes('missing') ? ATTRIBUTES : [])];
      const queries = names.flatMap((name) => [
        `${name}=x`,
        `missing=${name}`,
        ...(takes('group_by') ? [`group_by=team,${name}`] : []),
      ]);
      for (const request of [...queries, ...(takes('search') ? ['search=x'] : [])].flatMap(requests)) {
        expect((await ask('sums', request)).status, request.url).toBe(403);
      }
    }
  });
});

test('a limited token gets the figures of its selection', async () => {
  const { get } = await company('payments', 'search');
  const calls = async (token, query = '') => (await get(token, `/stats?${query}`)).total.calls;
  expect([await calls('all'), await calls('sums'), await calls('team'), await calls('both')]).toEqual([72, 72, 36, 36]);
  expect(await calls('team', 'team=search')).toBe(0);
  expect((await get('team', '/events?group_by=team')).rows).toEqual([{ team: 'payments', count: 15 }]);
  expect((await get('team', '/status')).calls).toBe(36);
  expect(await get('team', '/sessions/private-session-search')).toBe(404);
  expect((await get('both', '/usage?group_by=resource.floor')).rows).toMatchObject([{ 'resource.floor': 'payments' }]);
  expect(await get('sums', '/usage?group_by=resource.floor')).toBe(403);
});

test('what covers everyone needs a token without limits, and the dashboard needs none', async () => {
  const { ask } = await company();
  const statuses = (url) =>
    Promise.all([null, 'team', 'sums', 'all'].map(async (token) => (await ask(token, { url })).status));
  for (const url of ['/metrics', '/api/v1/reports', '/api/v1/alerts'])
    expect(await statuses(url), url).toEqual([401, 403, 403, 200]);
  const assets = [...(await ask(null, { url: '/' })).text.matchAll(/(?:src|href)="\.?(\/[^"]+)"/g)].map(
    ([, url]) => url,
  );
  expect(assets.length).toBeGreaterThan(1);
  for (const url of assets) expect(await statuses(url), url).toEqual([200, 200, 200, 200]);
});

test('a token can learn its limits', async () => {
  const { get } = await company();
  const none = {
    user: null,
    limited: false,
    name: null,
    filter: {},
    aggregates_only: false,
    dimensions: null,
    min_people: null,
  };
  expect(await get('all', '/access')).toEqual(none);
  expect(await get('team', '/access')).toEqual({
    ...none,
    limited: true,
    name: 'Payments',
    filter: { team: ['payments'] },
  });
  const { aggregates_only, dimensions } = await get('sums', '/access');
  expect([aggregates_only, dimensions.includes('team'), dimensions.includes('user')]).toEqual([true, true, false]);
});

test('every route of the router needs a read token without limits, unless it is known to be otherwise', async () => {
  const service = await serve(TOKENS);
  const questions = new Set(QUESTIONS.map(({ path }) => API_PREFIX + path));
  const holdsNoData = /^\/($|\*|healthz|readyz|docs|assets\/|index\.html|favicon)/;
  const others = service.routes.filter(({ url }) => !questions.has(url) && !holdsNoData.test(url));
  expect(others.map(({ url }) => url)).toEqual(expect.arrayContaining(['/metrics', '/v1/traces']));
  for (const { method, url } of others) {
    for (const token of ['none', 'team', 'sums', url.startsWith('/v1/') ? 'all' : 'in']) {
      const { status } = await fetch(service.url + url, { method, headers: { authorization: `Bearer ${token}` } });
      expect([401, 403], `${token}: ${method} ${url}`).toContain(status);
    }
  }
});

test('a token is told what it cannot check, and when its filter selects nothing', async () => {
  const { get } = await company('search');
  const codes = async (token) => (await get(token, '/status')).findings.map(({ code }) => code);
  expect(await codes('sums')).toEqual(['not_checked']);
  expect(await codes('team')).toEqual(['nothing_in_limits', 'not_checked']);
  expect((await get('team', '/status')).findings[0].message).toContain('no call with team=payments');
  expect((await get('team', '/stats?team=search')).warnings).toEqual(['This token reads only team=payments.']);
});

test('a refused token is told why', async () => {
  const { ask } = await company();
  expect((await ask('in', { url: '/api/v1/access' })).text).toContain('ingest token');
  expect((await ask('al', { url: '/api/v1/access' })).text).toContain('not one of this service');
});
