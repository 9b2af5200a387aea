import { event, logs, START, tool, traces, wait } from '../support/records.ts';
import { sharedService } from '../support/shared-service.ts';

const DECISIONS = {
  approved: { decision: 'accept', source: 'user_temporary' },
  rejected: { decision: 'reject', source: 'user_reject' },
  allowed: { decision: 'accept', source: 'config' },
  denied: { decision: 'reject', source: 'config' },
  hooked: { decision: 'reject', source: 'hook' },
  passed: { decision: 'accept', source: 'config', classifier_verdict: 'allow', permission_mode: 'auto' },
  flagged: { decision: 'reject', source: 'config', classifier_verdict: 'block', permission_mode: 'auto' },
};

/**
 * `count` calls that ended in one way. A `#` in the text is the call's number, and each prompt waits a second. With a
 * `tool`, the text is a path or an address.
 */
export const calls = (count, ending, text, { resource = {}, waited = 1000, tool = 'Bash', ...values } = {}) =>
  Array.from({ length: count }, (_, n) => ({
    text: text?.replace('#', n),
    tool_name: tool,
    resource,
    waited,
    values: { permission_mode: 'default', ...DECISIONS[ending], ...values },
  }));

const DAY = 86_400_000;

/** Gives a function that sends calls, and resolves with a view of the service that sees only those. */
export function histories() {
  const service = sharedService(() => {});
  let n = 0;
  let days = 0;
  return async (...lists) => {
    const start = START - ++days * DAY;
    const [from, to] = [start, start + DAY].map((time) => new Date(time).toISOString());
    let end = start;
    const starts = [];
    for (const list of lists) {
      starts.push(new Date(end).toISOString());
      const numbered = list.map((call) => {
        end += call.waited + 1000;
        return { ...call, n: ++n, at: end - call.waited - 1000 };
      });
      await service.send(
        traces(numbered.flatMap(spansOf), list[0].resource),
        logs(numbered.flatMap(eventsOf), list[0].resource),
      );
    }
    const within = (path) => `${path}${path.includes('?') ? '&' : '?'}from=${from}&to=${to}`;
    const post = (path, ...rest) => service.post(within(path), ...rest);
    const postJson = async (path, body) => (await post(`/api/v1${path}`, JSON.stringify(body))).json();
    return {
      /** When each list began. */
      starts,
      flags: ['--url', service.url, '--from', from, '--to', to],
      get: (path) => service.get(within(path)),
      refusal: (path) => service.refusal(within(path)),
      post,
      postJson,
      simulate: (permissions, query = '') => postJson(`/advice/simulate${query}`, { permissions }),
    };
  };
}

function spansOf({ n, at, text, tool_name, waited, values: { decision, source } }) {
  const unclassed = { bash_command_class: undefined, bash_argv0: undefined };
  const own =
    tool_name === 'Bash'
      ? { full_command: text, ...(text && unclassed) }
      : { tool_name, file_path: tool_name === 'WebFetch' ? undefined : text, ...unclassed };
  const duration_ms = source.startsWith('user_') ? waited : 5;
  return [tool(n, { at, ...own }), wait(n, { at, decision, source, duration_ms })];
}

function eventsOf({ n, at, text, tool_name, values }) {
  const fetched = tool_name === 'WebFetch' && values.decision === 'accept';
  const result = { at, tool_name, success: 'true', tool_input: JSON.stringify({ url: text }) };
  return [
    event('tool_decision', n, { at, tool_name, ...values }),
    ...(fetched ? [event('tool_result', n, result)] : []),
  ];
}
