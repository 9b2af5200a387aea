import { expect, test } from 'vitest';
import { calls, histories } from './history.ts';

const serveHistory = histories();

const history = () =>
  serveHistory(
    calls(4, 'approved', 'cd web && CI=1 timeout 9 npm test | tail'),
    calls(3, 'rejected', './tools/gen.sh $(date)'),
    calls(2, 'allowed', `python3 - <<'E'\n${'pass\n'.repeat(2500)}E`),
    calls(1, 'allowed', 'A=1'),
    calls(10, 'approved', undefined),
  );

test('shows what runs behind cd, inside other and inside unparsed, each call once', async () => {
  const answer = await (await history()).get('/bash/programs');
  expect(answer).toMatchObject({ command_text_share: 0.5, total: { calls: 10 } });
  expect(answer.rows).toMatchObject([
    {
      program: 'npm',
      program_class: 'package_manager',
      bash_command_class: 'shell_builtin',
      calls: 4,
      share: 0.4,
      prompt_wait_ms: { total: 4000 },
    },
    { program: 'gen.sh', bash_command_class: 'other', calls: 3, approval_rate: 0 },
    { program: 'python3', bash_command_class: 'unparsed', calls: 2 },
    { program: null, calls: 1 },
  ]);
});

test('can count every program of a call, and takes filters and an order', async () => {
  const { rows, total } = await (await history()).get(
    '/bash/programs?count=every&bash_command_class=shell_builtin&sort=-program',
  );
  expect(rows.map(({ program, calls }) => [program, calls])).toEqual([
    ['tail', 4],
    ['npm', 4],
    ['cd', 4],
  ]);
  expect(total.calls).toBe(4);
});
