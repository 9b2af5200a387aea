import { copyFileSync, readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { MIGRATIONS } from '../../migrations/sqlite/index.ts';
import { expectAnswers } from '../support/expect-figures.ts';
import { recordedRequests, recordings } from '../support/recordings.ts';
import { tool, traces } from '../support/records.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { rebuild } from '../support/with-store.ts';

// Each file was written by the release that introduced its format: see make-database.ts.
const files = readdirSync(new URL('.', import.meta.url)).filter((name) => name.endsWith('.db'));

const ANSWERS = {
  '/bash/classes?from=2025-01-02': recordings.find(({ name }) => name === 'details-2.1.358').expected.all[
    '/api/v1/bash/classes'
  ],
  '/stats?to=2025-01-02&group_by=team': {
    rows: [{ team: 'platform', calls: 1, prompts: 1, prompt_wait_ms: { total: 4000, p50: 4000 } }],
  },
  '/status': { retained_from: '2025-01-02T00:00:00.000Z', min_prompt_ms: 100 },
  '/usage?team=platform': { total: { requests: 15, cost_usd: 0.0687, input_tokens: 1800 } },
  '/sessions': { rows: [{ team: 'platform', calls: 14 }] },
  '/calls?environment=local&sort=time&limit=1': { rows: [{ command: 'npm test' }] },
  '/events?name=tool_decision&group_by=name': { total: { count: 14 } },
  '/stats?group_by=environment': {
    rows: [
      { environment: 'local', calls: 15 },
      { environment: 'sandbox', calls: 10 },
      { environment: 'client', calls: 8 },
    ],
  },
  '/environments/mixups?limit=1': { rows: [{ kind: 'file_in_other_environment', subject: '/tmp/hits.json' }] },
};

test('the current format has a file', () => {
  expect(files).toContain(`format-${Object.keys(MIGRATIONS).length}.db`);
});

test.for(files)('%s opens, gives its answers, and takes more', async (name) => {
  const db = scratch(name);
  copyFileSync(fileURLToPath(new URL(name, import.meta.url)), db);
  const service = await serve({}, { store: { db } });
  await expectAnswers(service, ANSWERS);

  const { rows, calls } = await service.get('/status');
  await service.send(...recordedRequests('details-2.1.358'));
  expect((await service.get('/status')).rows).toEqual(rows);
  await rebuild({ db });
  await expectAnswers(service, ANSWERS);
  await service.send(traces([tool(1)]));
  expect((await service.get('/status')).calls).toBe(calls + 1);
});
