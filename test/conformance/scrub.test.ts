import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load-config.ts';
import { prepareExport } from '../../src/ingest/prepare-export.ts';
import { jsonToWire } from '../../src/otlp/json/json-to-wire.ts';
import { withWriter } from '../../src/service/open-configured.ts';
import { UNSCRUBBED } from '../../src/store/own-documents.ts';
import { calls, clocked, DAY, HOUR, MONDAY } from '../reports/rig.ts';
import { signalOf } from '../support/client.ts';
import { flagsOf, toolscope } from '../support/command-line.ts';
import { log, logs, START, tool, traces, wait } from '../support/records.ts';
import { serve } from '../support/serve.ts';
import { archiveText, fileText } from '../support/stored-text.ts';

const PRIVATE = /Tr0ub4dor|private plan|ann,98765/;
const SENT = [
  traces([tool(1, { full_command: 'echo Tr0ub4dor | sudo -S ls' }), wait(1)]),
  traces([tool(2, { full_command: "cat > pay.csv <<'EOF'\nann,98765\nEOF" })]),
  logs([log('new_event', { note: 'my private plan', category: 'billing' }), log('user_prompt', { at: START + 1 })]),
];
const hasFinding = async (service) => (await service.get('/status')).findings.some(({ code }) => code === 'unscrubbed');

test("rebuild --scrub applies today's rules to what was stored without them, and changes no figure", async () => {
  const service = await serve();
  await withWriter(loadConfig(service.store, {}), async (writer) => {
    for (const request of SENT) {
      const signal = signalOf(request);
      const asSent = { scrub: (record) => record };
      await writer.write(prepareExport(signal, jsonToWire(signal, request, new Map()), asSent, new Map()).entries, {});
    }
    await writer.putDocuments([{ ...UNSCRUBBED, body: '{}' }]);
  });
  const before = await service.get('/bash/classes');
  expect([await hasFinding(service), await archiveText(service.store)]).toEqual([true, expect.stringMatching(PRIVATE)]);

  const { stdout, stderr } = await toolscope(['rebuild', '--scrub', ...flagsOf(service.store)]);
  expect(stdout, stderr).toMatch(/command text is stored; content is dropped.*\nRebuilt from 5 records/);
  await service.send(...SENT);
  const calls = JSON.stringify(await service.get('/calls'));
  expect(calls).toContain('pay.csv');
  expect(calls + (await archiveText(service.store)) + (service.store.db ? fileText(service.store.db) : '')).not.toMatch(
    PRIVATE,
  );
  expect(await service.get('/bash/classes')).toEqual(before);
  expect((await service.get('/events')).rows).toHaveLength(2);
  expect(await hasFinding(service)).toBe(false);
});

test('the rules that stored reports quote go with command text', async () => {
  const settings = { schedules: { weekly: { cron: '0 8 * * mon' } } };
  const rig = await clocked(settings, MONDAY);
  await rig.service.send(calls(40, MONDAY - DAY, { prompted: 40, full_command: 'make merger' }));
  await rig.after(8 * HOUR);
  const stored = async () => {
    await toolscope(['rebuild', '--scrub', ...flagsOf(rig.service.store)]);
    return rig.service.get(`/reports/${(await rig.runs())[0].id}`);
  };
  expect((await stored()).headline).toContain('merger');
  await rig.restart(undefined, { ...settings, drop_commands: true });
  const run = await stored();
  const { db } = rig.service.store;
  expect(JSON.stringify(run) + (db ? fileText(db) : '')).not.toContain('merger');
  expect(run.report).toMatchObject({ total: { prompts: 40 }, priorities: 0 });
});

test('content that is kept on purpose stays, and the doctor says when the settings have narrowed', async () => {
  const first = await serve({ keep_content: true });
  const { store } = first;
  await first.send(logs([log('user_prompt', { prompt: 'my private plan' })]));
  await toolscope(['rebuild', '--scrub', ...flagsOf(store)]);
  expect([await hasFinding(first), await archiveText(store)]).toEqual([false, expect.stringMatching(PRIVATE)]);
  await first.close();
  expect(await hasFinding(await serve({ log_level: 'silent' }, { store }))).toBe(true);
});
