import { expect, test } from 'vitest';
import { csvLines } from '../../src/insights/rows/csv.ts';

// LibreOffice Calc finds no formula in these lines, whether it splits at commas, semicolons or tabs.
test.for([
  [['x', 'ls -l', null, -3], 'x,ls -l,,-3'],
  [['x', 'ls;=1+1\t=2+2', null, -3], '"x","ls;=1+1\t=2+2","","-3"'],
  [['a;=1+1', null], `"a;'=1+1",""`],
  [['x', ';=1+1;'], `"x",";'=1+1;"`],
  [['"', 'a\t=1+1'], `"""","a\t'=1+1"`],
  [['x', 'a\n=1+1'], `"x","a\n'=1+1"`],
  [[['a;=1']], `"[""a;'=1""]"`],
])('%j starts no formula in any locale', ([cells, line]) => {
  expect(csvLines([cells])).toBe(`${line}\r\n`);
});
