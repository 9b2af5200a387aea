import { expect, test } from 'vitest';
import { calls, histories } from '../advice/history.ts';

const serveHistory = histories();

test('the store groups calls that are alike, and keeps their senders, times and quick answers apart', async () => {
  const by = (user, repository, more = {}) => ({
    resource: { 'enduser.id': user, 'vcs.repository.name': repository },
    ...more,
  });
  const service = await serveHistory(
    calls(3, 'approved', 'make all', by('ana', 'shop')),
    calls(2, 'approved', 'make all', by('bo', 'blog', { waited: 200 })),
    calls(4, 'allowed', 'make all', by('bo', 'blog')),
    calls(3, 'approved', '/srv/shop/blog/src/a.js', by('ana', 'shop', { tool: 'Edit' })),
    calls(4, 'approved', '/srv/shop/blog/src/a.js', by('bo', 'blog', { tool: 'Edit' })),
  );
  expect((await service.get('/advice?personal=true')).rows).toMatchObject([
    { rule: 'Edit(src/**)', prompts: 4, people: 1 },
    { rule: 'Bash(make all)', prompts: 5, approvals: 3, wait_ms: 3400, lost_ms: 3400, people: 2, repositories: 2 },
    { rule: 'Edit(blog/src/**)', prompts: 3 },
  ]);
  expect((await service.get('/bash/programs')).rows).toMatchObject([
    { program: 'make', calls: 9, lost_ms: 3400, wait_ms: { total: 3420, max: 1000 }, execution_ms: { count: 0 } },
  ]);
});
