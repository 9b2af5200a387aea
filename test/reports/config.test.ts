import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Value from 'typebox/value';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { editorSchema } from '../../src/config/editor-schema.ts';
import { loadConfig } from '../../src/config/load-config.ts';
import { readPlan } from '../../src/reports/plan.ts';
import { toolscope } from '../support/command-line.ts';
import { scratch } from '../support/scratch.ts';
import { listener } from './rig.ts';

const shipped = (name) => readFileSync(new URL(`../../${name}`, import.meta.url), 'utf8');

function written(text) {
  const file = scratch('toolscope.yaml');
  writeFileSync(file, text);
  return file;
}
const planOf = (text, environment = {}) => readPlan(loadConfig({ config: written(text) }, {}), environment);

test('toolscope.schema.json is current; if not, `npm run schema` writes it', () => {
  expect(JSON.parse(shipped('toolscope.schema.json'))).toEqual(JSON.parse(editorSchema()));
});

test('the example is valid, for the service and for an editor, with its commented keys too', () => {
  const example = shipped('toolscope.example.yaml');
  const whole = example.replace(/^ {2}# /gm, '  ').replace(/^# (db|url):/gm, '$1:');
  const secrets = { SMTP_PASSWORD: 'a', SLACK_WEBHOOK_URL: 'https://hooks.example.com/a', WEBHOOK_SECRET: 'a' };
  expect([planOf(example), planOf(whole, secrets)].map(({ destinations }) => destinations.size)).toEqual([1, 4]);
  const schema = JSON.parse(editorSchema());
  expect(Value.Errors(schema, parse(whole))).toEqual([]);
  expect(Value.Check(schema, parse(whole.replace('cron:', 'crone:')))).toBe(false);
});

test.each(['\r\n', '\r'])('the example is the same with %j between its lines', (lineBreak) => {
  const { schedules, rules } = planOf(shipped('toolscope.example.yaml').replaceAll('\n', lineBreak));
  expect([schedules.length, rules.length]).toEqual([2, 10]);
});

const schedule = (keys) => `schedules: {w: {cron: "0 8 * * 1", ${keys}}}`;
const smtp = (keys) => `destinations: {d: {smtp: {host: h, from: a@b, to: c@d, ${keys}}}}`;

test.each([
  ['schedules: {w: {cron: "0 25 * * *"}}', 'schedules.w.cron "0 25 * * *" is not valid (Invalid value for hour: 25)'],
  ['schedules: {w: {cron: "* * * * * *"}}', 'schedules.w.cron "* * * * * *" must have five fields'],
  ['schedules: {w: {cron: "0 8 31 2 *"}}', 'is never due'],
  ['schedules: {w: {cron: "08:00"}}', 'is a time, not five fields'],
  ['schedules: {w: {cron: "0 8 * * 1", teams: {ops: [mail]}}}', 'schedules.w.teams.ops names "mail"'],
  ['schedules: {w: {cron: "0 8 * * 1", filters: {team: a}, teams: {ops: []}}}', 'schedules.w.teams names "ops"'],
  [
    'schedules: {w: {cron: "0 8 * * 1", outcome: {settings: s.json, adopted: 7d}}}',
    'outcome.adopted "7d" is not a date',
  ],
  [
    'schedules: {w: {cron: "0 8 * * 1", outcome: {settings: s.json, adopted: 2026-11-02}}}',
    'outcome.settings names a file',
  ],
  ['schedules: {w: {tz: UTC}}', 'schedules.w must have required properties cron'],
  ['schedules: {../w: {cron: "0 8 * * 1"}}', 'schedules has the name "../w"'],
  [schedule('tz: Berlin'), 'schedules.w.tz "Berlin" is not a time zone'],
  [schedule('period: 0d'), 'schedules.w.period "0d" is not valid'],
  [schedule('timezone: UTC'), 'schedules.w has the unknown key "timezone"; choose from cron, tz,'],
  [schedule('formats: pdf'), 'schedules.w.formats.0 must be one of html, markdown, csv, json'],
  [schedule('filters: {teem: a}'), 'schedules.w.filters has the unknown key "teem"'],
  [schedule('filters: {team: }'), 'schedules.w.filters.team must be array'],
  [schedule('filters: {team: []}'), 'schedules.w.filters.team is empty'],
  [schedule('filters: {missing: teem}'), 'schedules.w.missing "teem" is not a dimension'],
  [schedule('destinations: mail'), 'schedules.w.destinations names "mail", which is no destination'],
  ['destinations: {d: {}}', 'destinations.d needs exactly one of folder, smtp, slack and webhook'],
  ['destinations: {d: {slack: {url: SECRET}}}', 'destinations.d.slack.url must start with https://'],
  ['destinations: {d: {slack: {url: "https://a:SECRET@b"}}}', 'must not hold a user name or password'],
  ['destinations: {d: {slack: {url_env: SECRET}}}', 'destinations.d.slack.url_env names a variable that is not set'],
  ['destinations: {d: {slack: {url_file: SECRET}}}', 'destinations.d.slack.url_file names a file that does not exist'],
  ['destinations: {d: {webhook: {url: "https://b/SECRET"}}}', 'webhook needs exactly one of secret, secret_env'],
  [smtp('password: SECRET'), 'destinations.d.smtp has a password, but no user'],
  [smtp('user: u, password: SECRET, security: none'), 'would send the password in the clear'],
  [smtp('ca_file: toolscope.yaml'), 'destinations.d.smtp.ca_file holds no PEM certificate'],
  [smtp('port: 25').replace('c@d', 'leads'), 'destinations.d.smtp.to "leads" is not a mail address'],
  ['alerts: {a: {above: 1}}', 'alerts.a needs either a preset or a measure'],
  ['alerts: {a: {measure: calls}}', 'alerts.a needs one of above, below'],
  ['alerts: {a: {measure: fails, above: 1}}', 'alerts.a.measure must be one of calls,'],
  ['alerts: {a: {measure: failure_rate, above: 20}}', 'alerts.a.above must be from 0 to 1'],
  ['alerts: {a: {measure: calls, above: 2, below: 1}}', 'alerts.a has conditions in both directions'],
  ['alerts: {a: {preset: silence, window: 1 day}}', 'alerts.a.window "1 day" is not a length of time'],
  ['alerts: {a: {preset: silence, group_by: user}}', 'alerts name no person'],
  ['alerts: {a: {measure: cost_usd, above: 1, filters: {agent: main}}}', 'filters.agent does not apply to cost_usd'],
])('%s is refused with its key and cause', (text, message) => {
  expect(() => planOf(text)).toThrow(message);
  expect(() => planOf(text)).not.toThrow('SECRET');
});

test('a mistake stops start-up before a database is made', async () => {
  const db = scratch('new.db');
  const { code, stderr } = await toolscope(['serve', '--db', db, '--config', written(schedule('tz: Mars'))]);
  expect([code, existsSync(db)]).toEqual([1, false]);
  expect(stderr).toMatch(/^toolscope: schedules\.w\.tz "Mars" is not a time zone.*\n$/);
});

test('secrets come from variables, and from files beside the config as an editor saves them', async () => {
  const hook = await listener();
  const file = written('destinations: {a: {slack: {url_file: url.txt}}, b: {slack: {url_env: HOOK}}}');
  writeFileSync(join(dirname(file), 'url.txt'), `\ufeff${hook.url}/file\r\n`);
  const { destinations } = readPlan(loadConfig({ config: file }, {}), { HOOK: `${hook.url}/variable` });
  for (const send of destinations.values())
    await send({ heading: 'a', subject: 'a', paragraphs: [] }, { id: 'a', now: 0 });
  expect(hook.requests.map(({ path }) => path.split('/').at(-1))).toEqual(['file', 'variable']);
});
