import { existsSync } from 'node:fs';
import type { Config } from '../config/options.ts';
import { sqliteFile } from '../config/store-address.ts';
import type { Audit } from '../insights/audit/audit.ts';
import { counted, formatCount, UNKNOWN } from '../insights/rows/in-words.ts';
import { FINDING_CODES } from '../permissions/audit/audit.ts';
import { invalid } from '../runtime/problem.ts';
import { askJson, type Query } from './ask.ts';
import { layersOf, readSettingsFile, type SettingsFile, settingsInForce } from './settings-in-force.ts';
import { cut, printable, sections } from './terminal.ts';

const PATH = '/advice/audit';
/** A rule that is merely unused fails no check: that depends on whose history is at hand. */
const FAILING = FINDING_CODES.filter((code) => code !== 'unused');

interface Flags {
  readonly files: readonly string[];
  readonly failOn?: readonly string[] | undefined;
  readonly format: string;
}

/** `advice --audit`. The exit status is 1 where a file has a fault, or a rule has one of the findings in `failOn`. */
export async function auditSettings(config: Config, query: Query, { files: named, failOn = FAILING, format }: Flags) {
  const codes = failOn.flatMap((each) => each.split(','));
  const unknown = codes.find((code) => !(FINDING_CODES as readonly string[]).includes(code));
  if (unknown) throw invalid(`--fail-on has the unknown finding "${unknown}"; choose from ${FINDING_CODES.join(', ')}`);
  const files =
    named.length > 0 ? named.map((file) => readSettingsFile(file)) : settingsInForce().filter(({ exists }) => exists);
  if (files.length === 0) throw invalid('no settings file of Claude Code is in force here; name one after --audit');
  if (format === 'settings' && files.length > 1) {
    throw invalid(
      `--format settings prints one file; name it after --audit: ${files.map(({ path }) => path).join(', ')}`,
    );
  }

  const [only] = files as [SettingsFile];
  if (format === 'settings' && isUnread(only)) throw invalid(only.fault ?? '');
  const body = { layers: layersOf(files.filter((file) => !isUnread(file))) };
  const hasHistory = config.url || config.db || config.store === 'clickhouse' || existsSync(sqliteFile(config));
  const { audit, auditOf } = await import('../insights/audit/audit.ts');
  const answer = hasHistory ? await askJson<Audit>(config, PATH, query, body) : await auditOf(body);
  if (format === 'csv') console.log((await import('../api/to-csv.ts')).toCsv(audit, {}, answer).text.trimEnd());
  else if (format === 'json') console.log(JSON.stringify(answer));
  else if (format === 'settings') console.log(tidiedFile(only, answer));
  else
    console.log(
      auditText(
        files.filter((file) => !isUnread(file)),
        answer,
      ),
    );
  for (const { fault = '' } of files.filter(isUnread)) console.error(printable(fault));
  if (format !== 'json') for (const warning of answer.warnings) console.error(printable(warning));

  const fails = answer.rows.some(({ findings }) => findings.some(({ code }) => codes.includes(code)));
  // The tidied file is the cure, so printing it is no failure.
  if (format !== 'settings' && (fails || files.some(({ fault }) => fault))) process.exitCode = 1;
}

const isUnread = ({ fault, settings }: SettingsFile) => fault !== undefined && Object.keys(settings).length === 0;

function tidiedFile({ layer, settings }: SettingsFile, answer: Audit): string {
  const { permissions } = (answer.settings.layers as Record<string, { permissions?: object }>)[layer] ?? {};
  return JSON.stringify({ ...settings, permissions }, null, 2);
}

function auditText(files: readonly SettingsFile[], { rows, replay }: Audit): string {
  const gravity = ({ findings: [first] }: Audit['rows'][number]) => FINDING_CODES.indexOf(first?.code ?? 'unused');
  const parts = files.flatMap(({ layer, path }) => {
    const own = rows.filter((row) => row.layer === layer);
    const faulty = own.filter(({ findings }) => findings.some(({ code }) => code !== 'unused'));
    const lines = faulty
      .sort((a, b) => gravity(a) - gravity(b))
      .flatMap(({ list, rule, findings }) => [
        `  ${list} ${cut(rule, 100)}`,
        ...findings
          .filter(({ code }) => code !== 'unused')
          .map(({ code, message, fix }) => `    ${code}: ${message} ${fix}`),
      ]);
    const sound = own.filter((row) => !faulty.includes(row)).sort((a, b) => (b.matches ?? -1) - (a.matches ?? -1));
    const use = sections({
      titles: ['>matches', 'last', 'list', 'rule'],
      rows: (replay.calls > 0 ? sound : []).map(({ matches, last_matched, list, rule, findings }) => [
        matches === null ? UNKNOWN : formatCount(matches),
        last_matched?.slice(0, 10) ?? (findings.length > 0 ? 'unused' : ''),
        list,
        cut(rule),
      ]),
    });
    const title = `${path}: ${counted(own.length, 'rule')}, ${faulty.length > 0 ? `${formatCount(faulty.length)} to mend` : 'nothing to mend'}`;
    return [[title, ...lines].map(printable).join('\n'), use];
  });

  const changed = rows.filter(({ tidied }) => tidied !== 'kept');
  const effects = (
    [
      [replay.newly_prompted, 'would prompt'],
      [replay.newly_blocked, 'would be blocked'],
      [replay.newly_allowed, 'would run unasked'],
      [replay.unjudged, 'might prompt'],
    ] as const
  ).flatMap(([{ calls, examples }, what]) =>
    calls > 0 ? printable(`  ${formatCount(calls)} ${what}, such as ${cut(examples[0] ?? '')}`) : [],
  );
  const outcome =
    replay.calls === 0
      ? 'There are no calls to replay.'
      : `Of ${counted(replay.calls, 'call')}${effects.length > 0 ? ':' : ', none would change.'}`;
  const tidying = [
    `Tidying changes ${counted(changed.length, 'rule')}. ${outcome}`,
    ...effects,
    'toolscope advice --audit FILE --format settings prints a file tidied.',
  ];
  return [...parts, changed.length > 0 && tidying.join('\n')].filter(Boolean).join('\n\n');
}
