import { createHash } from 'node:crypto';
import { CALL_DIMENSIONS, type Dimension } from '../../calls/dimensions.ts';
import { AGGREGATE_DIMENSIONS } from '../../insights/asking/limits.ts';
import { readFilters } from '../../insights/asking/selection.ts';
import { isoTime } from '../../insights/asking/time-range.ts';
import { RAN_UNASKED } from '../../insights/priorities/priorities.ts';
import { Problem } from '../../runtime/problem.ts';
import { filtersOf } from '../content/report.ts';
import { newDeliveries } from '../delivery/attempt.ts';
import type { Outbox } from '../delivery/outbox.ts';
import { type Alert, type Notice, type Reading, saved, timedId } from '../documents.ts';
import { askDocuments, type ReportHost } from '../host.ts';
import { advance } from './advance.ts';
import { alertFigures } from './measures.ts';
import type { Rule } from './rule.ts';
import { conditionOf } from './wording.ts';

/** Of what is measured. A changed threshold or destination keeps the state. */
const hashOf = ({ measure, group_by, ms, filters = {} }: Rule) =>
  createHash('sha256')
    .update(JSON.stringify([measure, group_by, ms.window, Object.entries(filters).sort()]))
    .digest('hex')
    .slice(0, 16);

/** What else selects the calls that a measure counts. Other measures get no link. */
const COUNTED: Record<string, Record<string, string[]>> = {
  ran_unasked: RAN_UNASKED,
  bypass_calls: { permission_mode: ['bypassPermissions'] },
};

/** The dashboard's list of the calls that fired. A message is sent out, so filters that may name a person are left out. */
function callsPath({ measure, group_by }: Rule, filters: Alert['filters'], fired: Reading[], range: object) {
  const counted = COUNTED[measure];
  if (!counted) return undefined;
  const open = Object.entries(filters).filter(([name]) => AGGREGATE_DIMENSIONS.includes(name as Dimension));
  const all = {
    ...counted,
    ...Object.fromEntries(open),
    ...(group_by && { [group_by]: fired.map(({ subject }) => subject) }),
  };
  const query = new URLSearchParams({ ...range });
  for (const [name, values] of Object.entries(all)) {
    for (const value of values) query.append(value === null ? 'missing' : name, value ?? name);
  }
  return `/#/calls?${query}`;
}

/** Checks an alert, and resolves with the time of its next check. Its state and its messages are saved together. */
export async function checkAlert(rule: Rule, outbox: Outbox, host: ReportHost): Promise<number> {
  const { name, measure, group_by, ms } = rule;
  const now = host.now();
  const time = isoTime(now);
  const condition = conditionOf(rule);
  const filters = filtersOf(readFilters(rule.filters ?? {}, CALL_DIMENSIONS));
  const before = (await askDocuments(host, 'alert_state', name)).find((each) => each.rule === hashOf(rule));
  const save = (notices: Notice[], isKnown: boolean, found: Pick<Alert, 'firing' | 'reading' | 'error' | 'reason'>) => {
    const state = found.firing.length > 0 ? 'firing' : isKnown ? 'ok' : 'unknown';
    const since = before?.state === state && before.since <= time ? before.since : time;
    const is_clearing = state === 'firing' && found.firing.every(({ clear_since }) => clear_since);
    const alert = {
      name,
      condition,
      filters,
      state,
      is_clearing,
      since,
      checked: time,
      ...found,
      rule: hashOf(rule),
    } as const;
    return outbox.add(notices, [saved('alert_state', name, alert)]);
  };

  const range = { from: isoTime(Math.max(0, now + 1 - ms.window)), to: isoTime(now + 1) };
  const figures = await host
    .ask(alertFigures, {
      ...rule.filters,
      ...range,
      measure,
      by: group_by ? [group_by] : [],
      factor: rule.rise_factor ?? (rule.fall_factor && 1 / rule.fall_factor),
    })
    .catch(async (error) => {
      const cause = error instanceof Problem ? error.message : 'toolscope failed; its log has the cause';
      await save([], false, {
        firing: before?.firing ?? [],
        reading: null,
        error: cause,
        reason: 'The last check failed.',
      });
      throw error;
    });
  const { firing, fired, resolved, reading, isKnown, reason } = advance(rule, before?.firing ?? [], figures, now);
  const notice = (state: Notice['state'], readings: Reading[]): Notice[] => {
    const calls_path = state === 'firing' ? callsPath(rule, filters, readings, range) : undefined;
    const head = {
      id: timedId(now, `${name}.${state}`),
      alert: name,
      state,
      time,
      condition,
      ...(calls_path && { calls_path }),
    };
    return readings.length > 0 ? [{ ...head, readings, deliveries: newDeliveries(rule.destinations, now) }] : [];
  };
  await save([...notice('firing', fired), ...notice('resolved', resolved)], isKnown, {
    firing,
    reading,
    error: null,
    reason,
  });
  return now + ms.every;
}
