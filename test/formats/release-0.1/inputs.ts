import { log, logs, START, tool, traces, wait } from '../../support/records.ts';

export const DAY = 86_400_000;
/** Retention has sealed the days before this. */
export const WATERMARK = Date.UTC(2026, 10, 2);
export const NOW = Date.UTC(2026, 11, 29, 9);

const ann = { 'user.email': 'ann@example.com' };

/** Beside some recordings. */
export const REQUESTS = [
  traces([tool(1, { at: START - 2 * DAY }), wait(1, { at: START - 2 * DAY })], { 'team.id': 'search' }),
  // Two prompts that overlap by 6 s, and one that is left open.
  traces(
    [10_000, 10_000, 400_000].flatMap((duration_ms, index) => {
      const at = START + [0, 4000, 20_000][index];
      return [tool(index + 2, { ...ann, at }), wait(index + 2, { ...ann, at, duration_ms })];
    }),
    { 'host.name': 'laptop' },
  ),
  // Nothing but its fingerprint tells this request from a second one.
  logs([log('api_request', { ...ann, model: 'claude-opus-5', cost_usd: 2, input_tokens: 7 })], {
    'host.name': 'laptop',
  }),
];
export const RECORDINGS = ['details-2.1.358', 'terminal-2.1.268', 'sdk-two-computers'];

export const ROUTES = [
  '/bash/classes',
  '/stats?group_by=team',
  '/stats?group_by=tool_name,decided_by&environment=local',
  '/stats?from=2026-11-02&group_by=user',
  '/usage?group_by=model',
  '/events?group_by=name',
  '/reports',
];
