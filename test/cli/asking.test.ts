import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CALL_DIMENSIONS, listBehind } from '../../src/calls/dimensions.ts';
import { Database } from '../../src/store/sqlite/driver.ts';
import { flagsOf, toolscope } from '../support/command-line.ts';
import { recordedRequests } from '../support/recordings.ts';
import { tool, traces, wait } from '../support/records.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { sharedService } from '../support/shared-service.ts';

const service = sharedService(() => service.send(...recordedRequests('headless-2.1.358')));
const onStore = (...args) => toolscope([...args, ...flagsOf(service.store)]);

test('stats shows a table with bars, and the same figures from the database as from the service', async () => {
  const { stdout } = await onStore('stats');
  expect(stdout).toMatch(/^package_manager +5 +100% .* 3\.1 s {2}█+$/m);
  expect(stdout).toMatch(/^total +22 /m);
  expect((await toolscope(['stats', '--url', service.url])).stdout).toBe(stdout);
  const json = await onStore('stats', '--group-by', 'agent', '--filter', 'tool_name=Bash', '--format', 'json');
  expect(JSON.parse(json.stdout)).toEqual(await service.get('/stats?group_by=agent&tool_name=Bash'));
});

test('a mistake in a question is one line with the choices', async () => {
  expect(await onStore('stats', '--group-by', 'colour')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^toolscope: .*choose from.*\n$/),
  });
});

test('telemetry cannot steer the terminal', async () => {
  const fresh = await serve();
  await fresh.send(traces([tool(1, { bash_command_class: '\x1b[2Jx\ny' })]));
  expect((await toolscope(['stats', '--url', fresh.url])).stdout).toContain('\\u001b[2Jx\\ny');
});

test('sql reads the view, and refuses to write', async () => {
  const counted = await onStore(
    'sql',
    "SELECT count(*) AS n FROM tool_calls WHERE tool_name = 'Bash'",
    '--format',
    'csv',
  );
  expect(counted.stdout).toBe('n\r\n22\r\n');
  for (const statement of ['DELETE FROM calls', `VACUUM INTO '${scratch('copy.db')}'`, 'SELEC 1']) {
    expect((await onStore('sql', statement)).code).toBe(1);
  }
});

test('the view tool_calls holds what /calls holds, while the service runs', async () => {
  const db = new Database(service.store.db, { readonly: true });
  const viewed = db.prepare('SELECT * FROM tool_calls ORDER BY time_ms DESC, tool_use_id DESC').all();
  db.close();
  expect(viewed.map((row) => ({ ...row, risks: JSON.parse(row.risks) }))).toMatchObject(
    (await service.get('/calls')).rows,
  );
  expect(Object.keys(viewed[0])).toEqual(
    expect.arrayContaining(Object.keys(CALL_DIMENSIONS).map((name) => listBehind(name) ?? name)),
  );
});

test('doctor is content with a good client, and finds settings in a project file', async () => {
  expect(await onStore('doctor')).toMatchObject({ code: 0, stdout: expect.stringContaining('No problems found') });
  const cwd = scratch();
  mkdirSync(join(cwd, '.claude'));
  writeFileSync(join(cwd, '.claude', 'settings.local.json'), '\uFEFF{ "env": { "OTEL_LOGS_EXPORTER": "otlp", }, }');
  const { code, stdout } = await toolscope(['doctor', '--url', service.url], { cwd });
  expect(stdout).toMatch(/settings\.local\.json sets OTEL_LOGS_EXPORTER.*\n {2}Fix: Move them/);
  expect(code).toBe(1);
});

test('min_prompt_ms changes only through rebuild', async () => {
  const before = await serve();
  await before.send(traces([tool(1), wait(1)]));
  await before.close();
  await expect(serve({ min_prompt_ms: 800 }, { store: before.store })).rejects.toThrow(
    'toolscope rebuild --min-prompt-ms 800',
  );
  expect((await toolscope(['rebuild', '--min-prompt-ms', '800', ...flagsOf(before.store)])).stdout).toContain(
    '2 records',
  );
  const after = await serve({}, { store: before.store });
  expect((await after.get('/stats')).total).toMatchObject({ calls: 1, prompts: 0 });
});

test('env prints settings that a shell and a settings file take', async () => {
  const { stdout } = await toolscope(['env', '--url', "https://example.com/it's"]);
  expect(execFileSync('sh', ['-c', `${stdout} echo "$OTEL_EXPORTER_OTLP_ENDPOINT"`]).toString()).toBe(
    "https://example.com/it's\n",
  );
  expect(JSON.parse((await toolscope(['env', '--format', 'json', '--details'])).stdout).env).toMatchObject({
    OTEL_EXPORTER_OTLP_ENDPOINT: 'http://127.0.0.1:4318',
    OTEL_METRICS_INCLUDE_REPOSITORY: 'true',
    OTEL_METRICS_INCLUDE_ENTRYPOINT: 'true',
    OTEL_LOG_TOOL_DETAILS: '1',
  });
});
