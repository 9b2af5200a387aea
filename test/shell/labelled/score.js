// Scores purposes and risks against a labelled file: node test/shell/labelled/score.js test/shell/labelled/FILE
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { meaningOf } from '#built/shell/meaning/meaning-of.js';
import { maskCommand, withoutDocuments } from '#built/sources/claude-code/command-text.js';

export function score(file) {
  const cases = readFileSync(file, 'utf8')
    .split('\n')
    .filter((line) => line.includes(' :: '))
    .filter((line) => !line.startsWith('#'))
    .map((line) => {
      const at = line.indexOf(' :: ');
      const [purpose, ...risks] = line.slice(0, at).split(' ');
      const stored = maskCommand(withoutDocuments(line.slice(at + 4).replaceAll('⏎', '\n')));
      return { line, purpose, risks, got: meaningOf(stored) };
    });
  const risks = cases.flatMap((each) => each.risks.map((risk) => ({ ...each, risk })));
  const harmless = cases.filter((each) => each.risks.length === 0);
  const tags = cases.flatMap((each) => each.got.risks.map((risk) => ({ ...each, risk })));
  return {
    missed: { of: risks.length, cases: risks.filter(({ got, risk }) => !got.risks.includes(risk)) },
    harmlessTagged: { of: harmless.length, cases: harmless.filter(({ got }) => got.risks.length > 0) },
    wrongTags: { of: tags.length, cases: tags.filter((each) => !each.risks.includes(each.risk)) },
    wrongPurpose: { of: cases.length, cases: cases.filter(({ got, purpose }) => got.purpose !== purpose) },
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [name, { of, cases }] of Object.entries(score(process.argv[2]))) {
    console.log(`${name}: ${cases.length} of ${of}`);
    for (const { line, got } of cases) console.log(`  ${line}  → ${got.purpose} ${got.risks.join(' ')}`);
  }
}
