import { expect, test } from 'vitest';
import { signalOf } from '../support/client.ts';
import { recordedRequests } from '../support/recordings.ts';
import { log, logs, metrics, point, START, span, traces } from '../support/records.ts';
import { serve } from '../support/serve.ts';
import { sharedService } from '../support/shared-service.ts';

const REQUESTS = [
  { at: START, cost_usd: 0.25, input_tokens: 100, output_tokens: 10 },
  { at: START + 60_000, cost_usd: 0.5, input_tokens: 300, output_tokens: 20 },
];

/** The same two requests of one session, in each way that a client can report them. */
function reports(session, trace) {
  const shared = { 'session.id': session, model: 'claude-opus-5', 'user.email': `${trace}@example.com` };
  const requests = REQUESTS.map((request, index) => ({ ...shared, ...request, request_id: `req_${trace}_${index}` }));
  const points = (amounts, options) =>
    metrics([
      point('claude_code.cost.usage', amounts.cost_usd, { ...shared, ...options }),
      point('claude_code.token.usage', amounts.input_tokens, { ...shared, ...options, type: 'input' }),
      point('claude_code.token.usage', amounts.output_tokens, { ...shared, ...options, type: 'output' }),
    ]);
  const totals = [REQUESTS[0], { cost_usd: 0.75, input_tokens: 400, output_tokens: 30 }];
  return {
    events: requests.map((request) => logs([log('api_request', request)])),
    spans: requests.map((request, index) =>
      traces([span('claude_code.llm_request', index + 1, 9, { ...request, trace, success: true })]),
    ),
    delta: REQUESTS.map((request) => points(request, { at: request.at, since: request.at - 60_000 })),
    // The last total is sent again a minute later, as an idle client does.
    cumulative: [...totals, totals[1]].map((total, index) =>
      points(total, { at: START + index * 60_000, cumulative: true }),
    ),
  };
}

const MIXES = [[], ['events'], ['spans'], ['events', 'spans']]
  .flatMap((mix) => [mix, [...mix, 'delta'], [...mix, 'cumulative']])
  .filter((mix) => mix.length > 0)
  .flatMap((mix) =>
    [false, true].flatMap((backwards) => [true, false].map((hasSession) => ({ mix, backwards, hasSession }))),
  )
  .map((each, index) => ({ ...each, number: index + 1 }));

/** Sends several lists of requests side by side, each in its order. */
const sendEach = (lists) =>
  Promise.all(
    lists.map(async (requests) => {
      for (const request of requests) await service.send(request);
    }),
  );

const service = sharedService(() =>
  sendEach(
    MIXES.map(({ mix, backwards, hasSession, number }) => {
      const all = reports(hasSession ? `s${number}` : undefined, number);
      const requests = mix.flatMap((kind) => all[kind]);
      return [...(backwards ? requests.toReversed() : requests), requests[0]];
    }),
  ),
);

test.each(MIXES)('$mix counts once (backwards: $backwards, session id: $hasSession)', async ({ mix, number }) => {
  const { total } = await service.get(`/usage?user=${number}@example.com`);
  const isCounted = mix.includes('events') || mix.includes('spans');
  expect(total).toMatchObject({
    requests: isCounted ? 2 : null,
    cost_usd: 0.75,
    input_tokens: 400,
    output_tokens: 30,
  });
  expect(total.cache_read_tokens).toBeNull();
});

test('a cost that no client gave is unknown, not 0', async () => {
  const old = { trace: 999, 'session.id': 'old', request_id: 'req_old', input_tokens: 5 };
  await service.send(traces([span('claude_code.llm_request', 1, 9, old)]));
  const { total, warnings } = await service.get('/usage?session_id=old');
  expect(total).toMatchObject({ requests: 1, cost_usd: null, cost_unknown: 1, input_tokens: 5 });
  expect(warnings).toEqual(['The cost of 1 request is unknown.']);
});

test("a real client's events, spans and metrics each give the tokens that all three give", async () => {
  const requests = recordedRequests('headless-2.1.358');
  const totals = [];
  for (const signals of [['logs', 'traces', 'metrics'], ['logs'], ['traces'], ['metrics']]) {
    const fresh = await serve();
    await fresh.send(...requests.filter((request) => signals.includes(signalOf(request))));
    const { input_tokens, output_tokens, cost_usd } = (await fresh.get('/usage')).total;
    totals.push({ input_tokens, output_tokens, cost_usd });
  }
  expect(totals[0].input_tokens).toBeGreaterThan(0);
  for (const total of totals) expect(total).toEqual({ ...totals[0], cost_usd: expect.closeTo(totals[0].cost_usd, 4) });
});

const [MINUTE, DAY] = [60_000, 86_400_000];
const request = (after, values) => logs([log('api_request', { at: START + after, model: 'm', ...values })]);
const llm = (n, ended, values) =>
  traces([span('claude_code.llm_request', n, 9, { at: START + ended - 1000, model: 'm', success: true, ...values })]);
const delta = (after, cost, values) =>
  metrics([
    point('claude_code.cost.usage', cost, { at: START + after, since: START + after - MINUTE, model: 'm', ...values }),
  ]);
const running = (after, total, values, resource) =>
  metrics(
    [point('claude_code.cost.usage', total, { at: START + after, since: START, cumulative: true, ...values })],
    resource,
  );
const sessionless = (who) => ({ ...who, 'session.id': undefined });

/** Each takes the attributes that set its records apart from those of the other cases. */
const OVERLAPS = {
  'days of metrics without a session, and a later event': [
    (who) => [
      ...[1, 2, 3].map((day) => delta(day * DAY, 10, sessionless(who))),
      request(9 * DAY, { ...who, cost_usd: 0.5 }),
    ],
    { requests: 1, cost_usd: 30.5 },
  ],
  'metrics that lost their session id': [
    (who) => [request(9000, { ...who, request_id: 'a', cost_usd: 2 }), delta(MINUTE, 2, sessionless(who))],
    { requests: 1, cost_usd: 2 },
  ],
  'a span without a cost, and a metric with it': [
    (who) => [llm(1, 9000, { ...who, request_id: 'a', input_tokens: 10 }), delta(MINUTE, 2, who)],
    { requests: 1, cost_usd: 2, cost_unknown: 0, input_tokens: 10 },
  ],
  'events that stop while metrics go on': [
    (who) => [
      request(MINUTE, { ...who, request_id: 'a', cost_usd: 1 }),
      delta(MINUTE, 1, who),
      delta(2 * MINUTE, 5, who),
    ],
    { requests: 1, cost_usd: 6 },
  ],
  'an event that was lost': [
    (who) => [
      request(9000, { ...who, cost_usd: 1 }),
      delta(MINUTE, 1.5, who),
      delta(MINUTE, 1, { ...who, query_source: 'subagent' }),
    ],
    { requests: 1, cost_usd: 2.5 },
  ],
  'a model that the metric names otherwise': [
    (who) => [request(9000, { ...who, request_id: 'a', cost_usd: 1 }), delta(MINUTE, 1, { ...who, model: 'us.m' })],
    { cost_usd: 1 },
  ],
  'a cumulative series across a night': [
    (who) => [
      ...[1, 3].map((n) => request(n * 30_000, { ...who, request_id: `r${n}`, cost_usd: 1 })),
      ...[
        [MINUTE, 1],
        [DAY, 2],
        [DAY + MINUTE, 6],
        [DAY + 2 * MINUTE, 6],
      ].map(([after, total]) => running(after, total, who)),
    ],
    { requests: 2, cost_usd: 6 },
  ],
  'a cumulative series through two Collectors that stamp it': [
    (who) =>
      [1, 2, 3, 4].map((n) =>
        running(
          n * MINUTE,
          n,
          { ...who, 'k8s.pod.name': `pod-${n % 2}`, cluster: `c${n}` },
          { 'host.name': `h${n % 2}` },
        ),
      ),
    { cost_usd: 4 },
  ],
  'stamps under any name, on a series, a span and an event': [
    (who) =>
      [{}, { datacenter: 'a', 'agent.hostname': 'b' }, { k8s_pod_name: 'c' }].flatMap((stamp, n) => [
        running(DAY + n * MINUTE, n + 1, { ...who, ...stamp, since: START + DAY - MINUTE }),
        llm(1, 0, { ...who, ...stamp, cost_usd: 10, output_tokens: 1 }),
        request(9 * MINUTE, { ...who, ...stamp, 'event.sequence': 4, cost_usd: 100, output_tokens: 2 }),
      ]),
    { requests: 2, cost_usd: 113 },
  ],
  'series that only the client tells apart': [
    (who) => [{}, { speed: 'fast' }, { 'agent.name': 'x' }].map((own) => running(MINUTE, 2, { ...who, ...own })),
    { cost_usd: 6 },
  ],
  'an event without an id, sent again through another Collector': [
    (who) => ['a', 'b'].map((host) => logs([log('api_request', { ...who, cost_usd: 1.5 })], { 'host.name': host })),
    { requests: 1, cost_usd: 1.5 },
  ],
  'a client that starts again': [
    (who) => [running(MINUTE, 2, who), running(3 * MINUTE, 5, { ...who, since: START + 2 * MINUTE })],
    { cost_usd: 7 },
  ],
  'a request id on only some spans': [
    (who) => [
      llm(1, 0, { ...who, cost_usd: 2 }),
      llm(2, 500, { ...who, cost_usd: 2 }),
      llm(3, MINUTE, { ...who, cost_usd: 1, request_id: 'a' }),
    ],
    { requests: 3, cost_usd: 5 },
  ],
  'events and spans, with an id on neither or on one': [
    (who) =>
      [[], ['a'], [undefined, 'b']].flatMap(([onEvent, onSpan], n) => [
        request(n * 1500, { ...who, request_id: onEvent, output_tokens: 10 + n, cost_usd: 1 }),
        llm(n + 1, n * 1500 + 2, { ...who, request_id: onSpan, output_tokens: 10 + n }),
      ]),
    { requests: 3, cost_usd: 3, cost_unknown: 0, output_tokens: 33 },
  ],
  'tokens that a Collector renamed': [
    (who) => [
      request(0, {
        ...who,
        'gen_ai.usage.input_tokens': '120',
        'gen_ai.usage.output_tokens': '40',
        'gen_ai.usage.cache_read_tokens': 900,
      }),
      llm(1, MINUTE, { ...who, 'gen_ai.usage.input_tokens': 1020, 'gen_ai.usage.cache_read.input_tokens': 900 }),
    ],
    { requests: 2, input_tokens: 240, output_tokens: 40, cache_read_tokens: 1800 },
  ],
  'renamed input tokens that are more than the cached ones': [
    (who) => [
      request(0, { ...who, 'gen_ai.usage.input_tokens': 1000, 'gen_ai.usage.cache_read.input_tokens': 1 }),
      llm(1, MINUTE, { ...who, 'gen_ai.usage.input_tokens': 2000, 'gen_ai.usage.cache_read_tokens': 10 }),
      llm(2, 2 * MINUTE, { ...who, 'gen_ai.usage.input_tokens': 4000, cache_creation_tokens: 100 }),
    ],
    { requests: 3, input_tokens: 7000, cache_read_tokens: 11 },
  ],
};

test.each(Object.keys(OVERLAPS))('counts once, in either order: %s', async (name) => {
  const [make, expected] = OVERLAPS[name];
  const ids = ['forwards', 'backwards'].map((order) => `${Object.keys(OVERLAPS).indexOf(name)}-${order}`);
  const [forwards, backwards] = ids.map((id) => make({ 'session.id': id, 'user.id': id }));
  await sendEach([forwards, backwards.toReversed()]);
  for (const id of ids) expect((await service.get(`/usage?user=${id}`)).total).toMatchObject(expected);
});

test('what the events lack goes to the model that lacks it', async () => {
  const who = { 'session.id': 'two-models' };
  await service.send(
    delta(MINUTE, 1, { ...who, model: 'a' }),
    delta(MINUTE, 3, who),
    request(9000, { ...who, cost_usd: 3 }),
  );
  expect((await service.get('/usage?session_id=two-models&group_by=model')).rows).toMatchObject([
    { model: 'm', requests: 1, cost_usd: 3 },
    { model: 'a', requests: null, cost_usd: 1 },
  ]);
});

test('an email that a Collector starts to add begins no new series', async () => {
  const who = { 'session.id': undefined, 'user.id': 'late-email', model: 'late-email' };
  await service.send(running(3 * MINUTE, 4, { ...who, 'user.email': 'ann@example.com' }), running(MINUTE, 3, who));
  expect((await service.get('/usage?model=late-email&group_by=user')).rows).toMatchObject([
    { user: 'late-email', cost_usd: 3 },
    { user: 'ann@example.com', cost_usd: 1 },
  ]);
});
