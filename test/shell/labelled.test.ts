import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { meaningOf } from '../../src/shell/meaning/meaning-of.ts';
import { maskCommand, withoutDocuments } from '../../src/sources/claude-code/command-text.ts';
import { risksInDropped } from '../../src/sources/claude-code/meaning.ts';

function score(name) {
  const cases = readFileSync(new URL(`labelled/${name}.txt`, import.meta.url), 'utf8')
    .split('\n')
    .filter((line) => line.includes(' :: ') && !line.startsWith('#'))
    .map((line) => {
      const at = line.indexOf(' :: ');
      const labels = line.slice(0, at).split(' ');
      const shell = labels[0] === 'powershell' ? labels.shift() : 'bash';
      const sent = line.slice(at + 4).replaceAll('⏎', '\n');
      const { purpose, risks } = meaningOf(maskCommand(withoutDocuments(sent, shell !== 'bash')), shell);
      const got = { purpose, risks: [...risks, ...risksInDropped(shell === 'bash' ? 'Bash' : 'PowerShell', sent)] };
      return { line, purpose: labels[0], risks: labels.slice(1), got };
    });
  const among = (all, isWrong) => ({
    of: all.length,
    lines: all.filter(isWrong).map(({ line, got }) => `${line}  → ${got.purpose} ${got.risks.join(' ')}`),
  });
  const each = (risksOf) => cases.flatMap((one) => risksOf(one).map((risk) => ({ ...one, risk })));
  return {
    'risks missed': among(
      each(({ risks }) => risks),
      ({ got, risk }) => !got.risks.includes(risk),
    ),
    'harmless commands tagged': among(
      cases.filter(({ risks }) => risks.length === 0),
      ({ got }) => got.risks.length > 0,
    ),
    'tags wrong': among(
      each(({ got }) => got.risks),
      ({ risks, risk }) => !risks.includes(risk),
    ),
    'purposes wrong': among(cases, ({ got, purpose }) => got.purpose !== purpose),
  };
}

// docs/commands.md has the figures of `unseen`. SHOW_SCORE=unseen prints them, with each mistake.
test.each([
  ['seen', [2, 1, 1, 55]],
  ['unseen', [12, 0, 2, 24]],
])('the mistakes on the %s commands are at most %j', (name, most) => {
  const mistakes = Object.entries(score(name));
  for (const [what, { of, lines }] of process.env.SHOW_SCORE === name ? mistakes : [])
    console.log([`${what}: ${lines.length} of ${of}`, ...lines].join('\n  '));
  for (const [at, [what, { of, lines }]] of mistakes.entries()) {
    expect(of).toBeGreaterThan(200);
    expect(lines.length, [what, ...lines].join('\n')).toBeLessThanOrEqual(most[at]);
  }
});
