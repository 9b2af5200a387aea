import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readRoster } from '../../src/config/read-roster.ts';
import { scratch } from '../support/scratch.ts';

function read(content) {
  const file = scratch('roster.csv');
  writeFileSync(file, content);
  return readRoster(file);
}

test.for([
  'user,team\nann@x.org,Café\nbob@x.org,"R, D"',
  '\ufeffUser,Team\r\nAnn@X.org,Café\r\n,\r\nbob@x.org,"R, D"\r\n\r\n',
  'sep=;\nE-mail;Team name\nann@x.org;Café\nbob@x.org;R, D\n',
  'team\tuser\t\nCafé\tann@x.org\t\nR, D\tbob@x.org\t\n',
  'Our people,,\n,,\nUser,Email Address,Team\nAnn,ann@x.org,Café\nBob,bob@x.org,"R, D"\n',
  'user, team\r ann@x.org\u00a0, Cafe\u0301 \rbob@x.org\u200b, "R, D"\r',
  'ann@x.org,Café\nbob@x.org,"R, D"\n',
  'user,team\nann@x.org,Café\nuser,team\nbob@x.org,"R, D"\nANN@x.org,Café\n',
  Buffer.from('\ufeffuser\tteam\r\nann@x.org\tCafé\r\nbob@x.org\tR, D\r\n', 'utf16le'),
])('%j is read', (text) => {
  expect(Object.fromEntries(read(text).roster)).toEqual({ 'ann@x.org': 'Café', 'bob@x.org': 'R, D' });
});

test('rows without a team are reported', () => {
  expect(read('user,team\nann@x.org,\nbob@x.org\ncy@x.org,a\u200cb')).toEqual({
    roster: new Map([['cy@x.org', 'a\u200cb']]),
    teamless: [2, 3],
  });
});

test.for([
  ['user,team\nann@x.org,\n', 'team column is empty'],
  ['', 'needs a row of titles'],
  ['name,floor\nAnn,3\n', 'needs a row of titles'],
  ['user,team\nann@x.org,a\nAnn@x.org,b\n', 'line 3: this user is in both "a" and "b"'],
  ['user,team\nann@x.org,R, D\n', 'line 2: more cells than titles'],
  ['user,team\nann@x.org,"a\n', 'a quote is not closed'],
  [Buffer.from('user,team\nann@x.org,Café\n', 'latin1'), 'save it as UTF-8'],
])('a fault is named (%#)', ([content, message]) => expect(() => read(content)).toThrow(message));
