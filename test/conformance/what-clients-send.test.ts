import { expect, test } from 'vitest';
import { recordedRequests } from '../support/recordings.ts';
import { event, logs, run, tool, traces } from '../support/records.ts';
import { sharedService } from '../support/shared-service.ts';

const service = sharedService(() =>
  service.send(
    ...['sessions/hooks-2.1.358', 'sessions/every-tool-2.1.358', 'sdk-two-computers'].flatMap(recordedRequests),
  ),
);
const ran = (full_command) => ({ tool_parameters: JSON.stringify({ full_command }) });
const mcp = (mcp_server_name) => ({
  tool_name: 'mcp_tool',
  tool_parameters: JSON.stringify({ mcp_server_name, mcp_tool_name: 'find' }),
});

/** Each takes the attributes that set its records apart, and gives one call. */
const CALLS = {
  'a command that a length limit cut on the span': [
    (own) => [
      traces([tool(1, { ...own, full_command: 'echo a && r' })]),
      logs([event('tool_decision', 1, { ...own, ...ran('echo a && rm -rf b') })]),
    ],
    { command: 'echo a && rm -rf b', risks: ['deletes'] },
  ],
  'a command that a hook made safe': [
    (own) => [
      traces([tool(1, { ...own, full_command: 'rm -rf b' })]),
      logs([event('tool_result', 1, { ...own, ...ran('ls b') })]),
    ],
    { command: 'ls b', risks: [], purpose: 'read' },
  ],
  'a change to the working directory, which the client takes off': [
    (own) => [
      traces([tool(1, { ...own, full_command: 'ls' })]),
      logs([event('tool_result', 1, { ...own, ...ran('cd /a && ls') })]),
    ],
    { command: 'ls' },
  ],
  'an error as an event spells it': [
    (own) => [logs([event('tool_result', 1, { ...own, success: 'false', error_type: 'Error:ENOENT' })])],
    { error_class: 'Error_ENOENT' },
  ],
  'an MCP tool that only one event names': [
    (own) => [
      traces([run(1, { ...own, tool_name: 'mcp_tool' })]),
      logs([event('tool_decision', 1, { ...own, ...mcp('my.wiki') })]),
    ],
    { tool_name: 'mcp__my_wiki__find', mcp_server: 'my_wiki' },
  ],
  'an MCP tool that nothing names': [
    (own) => [logs([event('tool_result', 1, { ...own, tool_name: 'mcp_tool' })])],
    { tool_name: 'mcp_tool', mcp_server: null },
  ],
  'the desktop app': [
    (own) => [traces([tool(1, own)], { 'service.name': 'claude-code-desktop', 'service.version': '1.9000.2' })],
    { version: null },
  ],
  "the desktop app, with Claude Code's version": [
    (own) => [
      traces([tool(1, { ...own, 'app.version': '2.1.358' })], {
        'service.name': 'claude-code-desktop',
        'service.version': '1.9.2',
      }),
    ],
    { version: '2.1.358' },
  ],
  'a team on the record': [
    (own) => [traces([tool(1, { ...own, 'team.id': 'own' })], { 'team.id': 'other' })],
    { team: 'own' },
  ],
  ...Object.fromEntries(
    [
      'https://git.example.com/acme/shop/',
      'git@git.example.com:acme/shop.git',
      'ssh://git@git.example.com:22/x/acme/shop.git',
    ].map((url) => [
      `only the URL ${url}`,
      [(own) => [traces([tool(1, { ...own, 'vcs.repository.url.full': url })])], { repository: 'acme/shop' }],
    ]),
  ),
};

test.each(Object.keys(CALLS))('%s', async (name) => {
  const [make, expected] = CALLS[name];
  const number = Object.keys(CALLS).indexOf(name) + 1;
  await service.send(...make({ 'session.id': `case-${number}`, trace: number }));
  expect((await service.get(`/calls?session_id=case-${number}`)).rows).toMatchObject([expected]);
});

test('a real hook rewrote a command', async () => {
  expect((await service.get('/calls?decided_by=hook&decision=accept')).rows).toMatchObject([{ command: 'make all' }]);
});

test('a real session has subjects, an MCP server, and the repository that its first record lacks', async () => {
  const session_id = 'f52a446b-cd89-4442-9809-4552d1973903';
  const { rows } = await service.get(`/calls?session_id=${session_id}`);
  const subjectsOf = (name) => rows.filter(({ tool_name }) => tool_name === name).map(({ subject }) => subject);
  expect(subjectsOf('Edit')).toEqual(['/home/dev/shop/src/cart.js']);
  expect(subjectsOf('Agent')).toEqual(['general-purpose']);
  expect((await service.get('/stats?mcp_server=tracker')).total).toMatchObject({ calls: 3, prompts: 2, failed: 1 });
  expect((await service.get(`/sessions?session_id=${session_id}&repository=acme/shop`)).rows).toHaveLength(1);
});

test("the SDK's client calls, whose successes are not reported, have no failure rate", async () => {
  const { total, rows } = await service.get(
    '/stats?group_by=environment&environment=client&environment=sandbox&sort=environment',
  );
  expect(rows[0].failed).toBeGreaterThan(0);
  expect(rows[0].failure_rate).toBeNull();
  expect(total.failure_rate).toBe(rows[1].failed / (rows[1].failed + rows[1].succeeded));
});
