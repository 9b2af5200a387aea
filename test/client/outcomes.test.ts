import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { outcomesOf as casesOf } from './outcomes.mjs';
import { outcomesOf } from './real-client.ts';

// The judge is tested against these files. With a newer client pinned, a failure here shows what the judge must learn.
test.each(['permission-rules.json', 'permission-probes.json'])('the client still does what %s says', async (file) => {
  for (const { permissions, outcomes } of JSON.parse(readFileSync(`test/recordings/${file}`, 'utf8'))) {
    expect(await outcomesOf(permissions, Object.keys(outcomes)), JSON.stringify(permissions)).toEqual(outcomes);
  }
});

test('the client still does what tool-rules.json says', async () => {
  for (const set of JSON.parse(readFileSync('test/recordings/tool-rules.json', 'utf8'))) {
    // The prefix that keeps commands from running stops the MCP server too, so those calls go apart.
    for (const isMcp of [false, true]) {
      const cases = set.cases.filter(({ tool }) => tool.startsWith('mcp__') === isMcp);
      expect(await casesOf({ ...set, cases }), JSON.stringify(set.permissions)).toMatchObject(cases);
    }
  }
});
