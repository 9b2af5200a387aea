import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { play } from './real-client.ts';

const label = ({ tool, command, input }) => `${tool} ${command ?? input.file_path ?? ''}`.trim();
const prompted = (calls) => calls.filter((call) => call.prompted).map(label);

test('with advice for every tool adopted, exactly the predicted prompts are gone', async () => {
  const home = scratch('dev');
  const scenario = JSON.parse(readFileSync('test/client/scenarios/every-tool.json', 'utf8'));
  const service = await serve();
  const post = async (path, body) => (await service.post(`/api/v1/advice/${path}`, JSON.stringify(body))).json();
  const before = await play(scenario, service.url, ['--home', home]);

  // One session approves each call once, so any approval counts as evidence.
  const advice = await post('propose?min_prompts=1&max_rejection_rate=0.75', scenario.settings);
  const permissions = { ...scenario.settings.permissions };
  for (const [list, more] of Object.entries(advice.settings.permissions))
    permissions[list] = [...(permissions[list] ?? []), ...more];
  const replay = await post('simulate?merge=true', { permissions });
  const asked = before.filter((call) => call.prompted);
  const calls = asked.map(({ tool, command, input = { command } }) => ({ tool, input }));
  const { results } = await post('simulate', {
    layers: { user: { permissions } },
    calls,
    home,
    cwd: join(home, 'shop'),
  });
  const predicted = asked.filter((_, at) => results[at].outcome === 'allow');

  const after = await play({ ...scenario, settings: { permissions } }, (await serve()).url, ['--home', home]);
  expect(prompted(after)).toEqual(asked.filter((call) => !predicted.includes(call)).map(label));
  expect([advice.removed.prompts, replay.removed.prompts]).toEqual([predicted.length, predicted.length]);
  expect(new Set(predicted.map(({ tool }) => tool.replace(/__.*/, '')))).toEqual(
    new Set(['Bash', 'Edit', 'Read', 'mcp']),
  );
  expect(predicted).toHaveLength(11);
  expect(predicted.filter(({ answer }) => answer === 'no')).toEqual([]);
});
