import { CsvError, parse } from 'csv-parse/sync';
import { type Roster, userOf } from '../calls/person.ts';
import { invalid } from '../runtime/problem.ts';
import { readText } from './read-config-file.ts';

/** Titles, in lower case and with letters only. Beside an email column, a "user" column is more likely a name. */
const USER_TITLES = [/^(user|work|primary)?e?mail(address)?s?$/, /^(end)?user(id|name)?s?$|^login$/];
const TEAM_TITLES = [/^team(name)?s?$/, /^teamid$/];
/** Spreadsheets use a semicolon where the comma is the decimal sign. */
const DELIMITERS = [',', ';', '\t', '|'];
const INVISIBLE_ENDS = /^[\s\p{Cf}]+|(?<![\s\p{Cf}])[\s\p{Cf}]+$/gu;
const MOST_PEOPLE = 500_000;

interface Row {
  readonly cells: string[];
  readonly line: number;
}

/** The roster in a CSV file, and the lines that name a user and no team. */
export function readRoster(file: string): { roster: Roster; teamless: number[] } {
  const { rows, user: userColumn, team: teamColumn, width } = tableIn(file);
  if (rows.length > MOST_PEOPLE) throw invalid(`${file} has over ${MOST_PEOPLE} rows`);
  const roster = new Map<string, string>();
  const teamless: number[] = [];
  for (const { cells, line } of rows) {
    const [user, team] = [userOf(cells[userColumn] ?? ''), cells[teamColumn]];
    if (cells.slice(width).some(Boolean)) {
      throw invalid(`${file}, line ${line}: more cells than titles; put quotes around a name that has a separator`);
    }
    if (user && !team) teamless.push(line);
    if (!user || !team || columnOf([user], USER_TITLES) + columnOf([team], TEAM_TITLES) === 0) continue;
    const before = roster.get(user);
    if (before !== undefined && before !== team) {
      throw invalid(`${file}, line ${line}: this user is in both "${before}" and "${team}"; keep one row`);
    }
    roster.set(user, team);
  }
  if (roster.size === 0 && teamless.length > 0) throw invalid(`${file} has users, but its team column is empty`);
  return { roster, teamless };
}

/** The rows under the titles, wherever those stand. Two columns of emails and teams need no titles. */
function tableIn(file: string) {
  const text = readText(file);
  let fault: CsvError | undefined;
  for (const delimiter of DELIMITERS) {
    let rows: Row[];
    try {
      rows = rowsOf(text, delimiter);
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      fault ??= error;
      continue;
    }
    for (const [index, { cells }] of rows.entries()) {
      const [user, team] = [columnOf(cells, USER_TITLES), columnOf(cells, TEAM_TITLES)];
      if (user >= 0 && team >= 0) return { rows: rows.slice(index + 1), user, team, width: cells.length };
    }
    if (rows[0]?.cells.length === 2 && rows[0].cells[0]?.includes('@')) return { rows, user: 0, team: 1, width: 2 };
  }
  if (fault) throw invalid(`${file}, line ${fault.lines}: a quote is not closed`);
  throw invalid(`${file} needs a row of titles with "user" (or "email") and "team"`);
}

function rowsOf(text: string, delimiter: string): Row[] {
  const rows: Row[] = [];
  parse(text, {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    ltrim: delimiter !== '\t',
    relax_quotes: true,
    relax_column_count: true,
    on_record(record, { lines }) {
      const cells = record.map((cell) => cell.replace(INVISIBLE_ENDS, '').normalize());
      if (cells.some(Boolean)) rows.push({ cells, line: lines });
      return null;
    },
  });
  return rows;
}

function columnOf(cells: readonly string[], titles: readonly RegExp[]): number {
  const words = cells.map((cell) => cell.toLowerCase().replace(/[\s._*:-]/g, ''));
  return titles.map((title) => words.findIndex((word) => title.test(word))).find((index) => index >= 0) ?? -1;
}
