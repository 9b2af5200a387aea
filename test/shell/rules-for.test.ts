import { expect, test } from 'vitest';
import { readLine } from '../../src/permissions/bash/read-line.ts';
import { judge, readCall } from '../../src/permissions/judge.ts';
import { matcherOf, rulesFor } from '../../src/permissions/proposals/rules-for.ts';
import { ruleSetOf } from '../../src/permissions/rules/rule-set.ts';
import { fencedCases } from './fenced-cases.ts';

const harmless = (command) =>
  readLine(command)
    .needs.flatMap((need) => (need.place ? [] : rulesFor(need).rules))
    .filter(({ danger }) => !danger);
const texts = (command) => harmless(command).map(({ rule }) => rule);

test.each([
  ...[
    'bash -c ls',
    'sh',
    'python3 -',
    'python3 -c 1',
    'node -e 1',
    'npx cowsay a',
    'uv run python',
    'sudo make',
    'env make',
  ],
  ...[
    'rm -rf build',
    '/bin/rm a',
    '"rm" a',
    'xargs rm',
    'git reset --hard',
    'git clean -fd',
    'git -C web push',
    'make clean',
  ],
  ...[
    'git push origin main',
    'npm publish',
    'npm run deploy',
    'npm run build:publish',
    'make release',
    'gh pr merge 1',
  ],
  ...['curl localhost', 'ssh build ls', 'psql shop', 'docker run alpine', 'kubectl delete pod a', 'mise exec -- bash'],
  ...['A=1 rm a', 'timeout 5 curl localhost', './tool.sh -', './deploy.sh staging', 'python3 manage.py flush'],
  ...['./scripts/wipe.sh', 'python3 scripts/reset_db.py', 'alembic downgrade base', 'kubectl drain a', 'reboot'],
])('no rule at all may be proposed for %s', (command) => expect(texts(command)).toEqual([]));

test.each([
  ...['make all', './codegen.sh staging', 'python3 scripts/report.py', 'npm run dev', 'npm ci', 'go run ./cmd/shop'],
  ...['git fetch origin', 'gh pr list', 'sed -i s/a/b/ notes', 'frobnicate now', 'FOO=1 npm test'],
  ...['dotnet test', 'bazel test //...', 'vite build', 'ctest -j4'],
])('only an exact rule may be proposed for %s', (command) => expect(texts(command)).toEqual([`Bash(${command})`]));

test.each([
  ['npm test -- cart.ts', 'npm test', true],
  ['pnpm run test:unit cart', 'pnpm run test:unit', true],
  ['python3 -m pytest -x', 'python3 -m pytest', true],
  ['npx tsc --noEmit', 'npx tsc', true],
  ['CI=1 timeout 60 cargo test cart', 'cargo test', true],
  ['git add src', 'git add', false],
])('the widest wildcard for %s is %s *', (command, prefix, runsRepositoryCode) => {
  expect(harmless(command).find(({ isExact }) => !isExact)).toMatchObject({
    rule: `Bash(${prefix} *)`,
    runsRepositoryCode,
  });
});

test.each(['git commit -m "fix(cart): a, b"', 'pytest  -k  cart', "pytest 'test_*.py'", 'pytest a:*', 'pytest "a\\b"'])(
  'every rule for %s matches it when read back',
  (command) => {
    const rules = harmless(command);
    expect(new Set(matcherOf(rules)(readLine(command).needs[0]))).toEqual(new Set(rules));
    expect(rules.length).toBeGreaterThan(0);
  },
);

test.each([
  ['get_issue', undefined],
  ['searchCode', undefined],
  ['query-docs', undefined],
  ['add_comment', undefined],
  ['query', 'execution'],
  ['get_secret', 'secrets'],
  ['read_file', 'secrets'],
  ['terminate_instance', 'deletion'],
  ['create_refund', 'publishing'],
  ['find_and_replace', 'deletion'],
])('the MCP tool %s is withheld for %s', (name, danger) => {
  const [need] = readCall({ tool: `mcp__search__${name}` }).needs;
  expect(rulesFor(need).rules).toMatchObject([{ danger }]);
});

test('a risky option gets no rule of its own, and the wildcard above it is fenced', () => {
  const [step] = readLine('git commit --no-verify -m a').needs;
  expect([texts(step.text), rulesFor(step).isFenced]).toEqual([['Bash(git commit *)'], true]);
});

test('fences stop the options that destroy work or run other code, and no rule spells one out', () => {
  const { permissions, outcomes } = fencedCases();
  const rules = ruleSetOf([{ name: 'advice', settings: { permissions } }]);
  for (const [command, outcome] of Object.entries(outcomes)) {
    expect(judge(readLine(command), rules).outcome, command).toBe(outcome);
    if (outcome === 'allow') continue;
    expect(
      harmless(command).filter(({ fences, rule }) => fences.length === 0 && !rule.includes('tail')),
      command,
    ).toEqual([]);
  }
});
