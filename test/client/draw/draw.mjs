// Draws fresh cases, plays them through the real client, and compares the judge. Run it under rig/isolated:
//   node test/client/draw/draw.mjs everyday|awkward|other|powershell SEED COUNT [FILE]
// FILE gains the client's outcomes, a line for each set of rules.
import { appendFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { runnerImport } from 'vite';
import { outcomesOf } from '../outcomes.mjs';
import { BASH, bashSet } from './bash.mjs';
import { dice } from './dice.mjs';
import { OTHER_TOOLS, otherCall, otherSet } from './other-tools.mjs';
import { POWERSHELL, powerShellSet } from './powershell.mjs';

const { judged } = (await runnerImport(fileURLToPath(new URL('judged.ts', import.meta.url)))).module;
const [kind, seed, count, file] = process.argv.slice(2);
const roll = dice(Number(seed), { ...BASH, ...OTHER_TOOLS, ...POWERSHELL });
const command = (tool) => () => ({ tool, input: { command: roll.fill(`‹${kind}›`) } });
const [setOf, nextCall, size] = {
  everyday: [bashSet, command('Bash'), 100],
  awkward: [bashSet, command('Bash'), 100],
  other: [otherSet, (number) => otherCall(roll, number), 50],
  powershell: [powerShellSet, command('PowerShell'), 50],
}[kind];

const tally = { cases: 0, agree: 0, wrong_allow: 0 };
while (tally.cases < Number(count)) {
  const set = setOf(roll);
  const calls = new Map();
  while (calls.size < Math.min(size, Number(count) - tally.cases)) {
    const call = nextCall(calls.size);
    calls.set(JSON.stringify(call), call);
  }
  const cases = (await outcomesOf({ ...set, cases: [...calls.values()] })).filter(({ outcome }) => outcome);
  if (file) appendFileSync(file, `${JSON.stringify({ ...set, cases })}\n`);
  for (const { tool, input, outcome, ours } of judged({ ...set, cases })) {
    tally.cases++;
    if (ours.outcome === outcome) tally.agree++;
    else console.error(`client ${outcome}, judge ${ours.outcome} (${ours.reason}): ${tool} ${JSON.stringify(input)}`);
    if (ours.outcome === 'allow' && outcome !== 'allow') tally.wrong_allow++;
  }
}
console.log(JSON.stringify({ kind, seed, ...tally }));
