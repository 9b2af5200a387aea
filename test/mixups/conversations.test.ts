import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Random } from '../../src/demo/random.ts';
import { MIXED_UP_EPISODES } from '../../src/demo/sdk/episodes.ts';
import { generateTurns } from '../../src/demo/sdk/generate-sdk-exports.ts';
import { decodeRequest } from '../../src/otlp/protobuf/decode-request.ts';
import { entryOf } from '../../src/sources/entry.ts';
import { DEFAULT_PRIVACY } from '../../src/sources/privacy/privacy.ts';
import { Scrubber } from '../../src/sources/privacy/scrubber.ts';
import { callsOf, entriesOf, mixupsIn, requestOf, START, spansOf } from './mixups-in.ts';
import {
  client,
  clientMisses,
  clientTool,
  create,
  python,
  restart,
  sandbox,
  sandboxError,
  serverTool,
} from './steps.ts';

const filler = (count) => Array.from({ length: count }, () => client('date'));
const story = [create('/tmp/a.csv'), ...filler(6), clientMisses('/tmp/a.csv')];
const traitsOf = (spans, ...names) => callsOf(spans).map(({ traits }) => names.map((name) => traits[name]));
const withAttributes = (span, attributes) => ({ ...span, attributes: { ...span.attributes, ...attributes } });

describe('calls', () => {
  test('each has its environment, class and outcome', () => {
    const turns = [
      sandbox('git status'),
      sandbox('python a.py', 'boom'),
      sandboxError('sleep 999', 'execution_time_exceeded'),
      python('1'),
      client('npm test', '3 failing'),
      clientMisses('a'),
      client('ls', '{"stdout":"a","stderr":"","exit_code":0}'),
      restart,
      clientTool('Bash', { command: 'git log' }),
    ];
    expect(traitsOf(spansOf(turns), 'environment', 'tool_name', 'outcome', 'error_class')).toEqual([
      ['sandbox', 'bash_code_execution', 'succeeded', null],
      ['sandbox', 'bash_code_execution', 'failed', 'ShellError'],
      ['sandbox', 'bash_code_execution', 'failed', 'execution_time_exceeded'],
      ['sandbox', 'code_execution', 'succeeded', null],
      ['client', 'bash', null, null],
      ['client', 'bash', 'failed', 'ShellError'],
      ['client', 'bash', 'succeeded', null],
      ['client', 'bash', null, null],
      ['client', 'bash', null, null],
    ]);
    expect(traitsOf(spansOf([client('npm test'), python('1')]), 'bash_command_class', 'class_source')).toEqual([
      ['package_manager', 'derived'],
      [null, null],
    ]);
  });

  test('a sandbox call is pending until the next response', () => {
    const spans = spansOf([[sandbox('ls'), client('ls')]]);
    expect(traitsOf(spans.slice(0, 1), 'environment', 'outcome')).toContainEqual(['sandbox', null]);
    expect(traitsOf(spans, 'environment', 'outcome')).toContainEqual(['sandbox', 'succeeded']);
  });

  test('web search runs on neither computer, and does not break the chain', () => {
    const search = serverTool('web_search', { query: 'a' }, { type: 'web_search_result' });
    const spans = spansOf([create('/a.csv'), search, clientMisses('/a.csv')]);
    expect([callsOf(spans).length, mixupsIn(spans)]).toEqual([2, ['file /a.csv']]);
  });

  test('any order and repetition of spans gives the same calls', () => {
    const spans = spansOf([...story, [sandbox('ls'), client('ls')]], { maxParts: 7 });
    const sorted = (sent) => callsOf(sent).sort((a, b) => a.key.localeCompare(b.key));
    const twice = [...spans, ...spans];
    const shuffles = fc.shuffledSubarray(twice, { minLength: twice.length });
    fc.assert(
      fc.property(shuffles, (sent) => void expect(sorted(sent)).toEqual(sorted(spans))),
      { seed: 1, numRuns: 20 },
    );
  });
});

describe('conversations', () => {
  test.each([
    ['each request has a trace of its own', () => spansOf(story, { wrapped: false })],
    ['the history is truncated', () => spansOf(story, { wrapped: false, maxParts: 4 })],
    [
      'truncation leaves a result without its call',
      () => spansOf([create('/tmp/a.csv'), clientMisses('/tmp/a.csv')], { maxParts: 3 }),
    ],
    ['only the last request arrives', () => spansOf(story).slice(-1)],
    [
      'all requests start in one millisecond',
      () => spansOf(story, { maxParts: 5 }).map((span) => ({ ...span, start: START })),
    ],
  ])('one is followed when %s', (_, spans) => {
    expect(mixupsIn(spans())).toEqual(['file /tmp/a.csv']);
  });

  test('the trace links calls whose history was cut away', () => {
    const [made] = spansOf([create('/tmp/a.csv')]);
    const later = spansOf([clientMisses('/tmp/a.csv')], { start: START + 60_000 }).map((span) => ({
      ...withAttributes(span, { 'anthropic.content.truncated': true }),
      traceId: made.traceId,
    }));
    expect(mixupsIn([made, ...later])).toEqual(['file /tmp/a.csv']);
  });

  test('two in one trace stay apart', () => {
    const first = spansOf([create('/tmp/a.csv')]);
    const second = spansOf([clientMisses('/tmp/a.csv')], { start: START + 60_000 });
    expect(mixupsIn([...first, ...second.map((span) => ({ ...span, traceId: first[0].traceId }))])).toEqual([]);
  });

  test('two that start with the same example stay apart, and both follow from it', () => {
    const example = create('/tmp/example.csv');
    const branch = (turns, start) => {
      const [, ...rest] = spansOf([example, ...turns], { start });
      const idIn = ({ attributes }) => /srvtoolu_\w+/.exec(attributes['gen_ai.input.messages'])[0];
      return rest.map((span) => JSON.parse(JSON.stringify(span).replaceAll(idIn(span), 'srvtoolu_example')));
    };
    const spans = [
      ...branch([create('/tmp/a.csv'), sandbox('rm /tmp/example.csv')], START),
      ...branch([clientMisses('/tmp/a.csv'), clientMisses('/tmp/example.csv')], START + 60_000),
    ];
    expect(mixupsIn(spans)).toEqual(['file /tmp/example.csv']);
  });

  test("the demo's episodes hold the mix-ups that they claim, and no others", () => {
    for (const episode of MIXED_UP_EPISODES) expect(mixupsIn(spansOf(episode('orders')))).toHaveLength(1);
    expect(mixupsIn(spansOf(generateTurns(300, 0, new Random(1))).slice(-1))).toEqual([]);
    expect(mixupsIn(spansOf(generateTurns(300, 1, new Random(1))).slice(-1))).toHaveLength(300);
  });
});

describe('what is kept', () => {
  const token = `ghp_${'A1'.repeat(18)}`;
  const spans = spansOf([
    client(`export API_TOKEN=${token} REGION=commandword`, 'outputword'),
    create('/tmp/a.py', 'print("fileword")'),
    python('x = "codeword"', 'ValueError: errorword', 'outputword'),
    client(`cat /tmp/${token}.csv`, `cat: /tmp/${token}.csv: No such file or directory`),
    clientTool('send_mail', { to: 'mailword', body: 'bodyword' }, "FileNotFoundError: 'outputword is a sentence'"),
    clientMisses('/tmp/a.py'),
  ]);
  const archived = (privacy) => Buffer.concat(entriesOf(spans, privacy).map(({ bytes }) => bytes)).toString();

  test('no content and no secret', () => {
    expect(archived({})).toContain('commandword');
    expect(archived({})).not.toMatch(/ghp_|(?:output|file|code|error|mail|body)word|Build the report/);
  });

  test.each([false, true])('without command text, mix-ups and classes stay (content kept: %s)', (keepContent) => {
    const privacy = { commands: false, keepContent };
    expect(archived(privacy)).not.toContain('commandword');
    expect(mixupsIn(spans, privacy)).toEqual(['file /tmp/a.py']);
    expect(callsOf(spans, privacy)[0]).toMatchObject({ command: null, traits: { class_source: 'derived' } });
  });

  test.each([{}, { commands: false }, { keepContent: true }])('scrubbing twice changes nothing: %j', (privacy) => {
    const scrubber = new Scrubber({ ...DEFAULT_PRIVACY, ...privacy });
    const rejections = new Map();
    decodeRequest('traces', requestOf(spans), rejections, (record) => {
      const once = scrubber.scrub(record, record.name);
      expect(scrubber.scrub(once, record.name)).toBe(once);
      expect(entryOf(once, record.name).parts.length).toBeGreaterThan(0);
    });
    expect(rejections.size).toBe(0);
  });

  test.each([
    '[1]',
    'x',
    '[{"id":"a","side":"client","note":"text"}]',
    '[{"id":"a","side":"client","intent":{"effects":[1]}}]',
  ])('facts of another form are rejected: %s', (facts) => {
    const rejections = new Map();
    expect(entriesOf([withAttributes(spans[0], { 'toolscope.sdk_calls': facts })], {}, rejections)).toEqual([]);
    expect([...rejections.keys()]).toEqual(['toolscope.sdk_calls is not in the form that toolscope writes']);
  });

  test('a call past the limits is kept, and invents nothing', () => {
    const many = Array.from({ length: 600 }, (_, at) => `/tmp/${at}.csv`);
    const deep = `/${'a/'.repeat(40)}x.csv`;
    const turns = [
      create('/tmp/a.csv'),
      sandbox(`touch ${many.join(' ')}; rm /tmp/a.csv`),
      create(deep),
      clientMisses(deep),
      clientMisses('/tmp/a.csv'),
      client('./job', many.map((path) => `open ${path}: no such file or directory`).join('\n')),
    ];
    expect([callsOf(spansOf(turns)).length, mixupsIn(spansOf(turns))]).toEqual([6, []]);
  });

  test('any input and any output is read without a rejection', () => {
    const pieces = fc.constantFrom(
      ...'cat rm cd python -c pip install export A= / .. * $ \' " ( ) < << > | ; \n # open( : No such file'.split(' '),
      ' ',
      ': No such file or directory',
    );
    const text = fc.oneof(
      fc.string(),
      fc.array(pieces, { maxLength: 30 }).map((each) => each.join('')),
    );
    const step = fc.oneof(
      fc.tuple(text, text).map(([command, output]) => client(command, output)),
      fc.tuple(text, text).map(([code, error]) => python(code, error)),
      fc
        .tuple(fc.string({ minLength: 1 }), fc.jsonValue(), fc.object())
        .map(([tool, input, output]) => clientTool(tool, input, output)),
    );
    fc.assert(
      fc.property(fc.array(step, { maxLength: 6 }), (turns) => {
        const sent = spansOf(turns).slice(-1);
        expect(callsOf(sent)).toHaveLength(turns.length);
        mixupsIn(sent);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});
