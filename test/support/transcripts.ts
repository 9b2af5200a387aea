// Rows of a transcript, as an old client writes them. `second` is a row's time, and its id.
const row = (second, type, message, rest = {}) => ({
  type,
  uuid: `row-${second}`,
  sessionId: 'session',
  version: '2.1.228',
  cwd: '/home/dev/shop',
  timestamp: new Date(Date.UTC(2026, 10, 2, 10, 0, second)).toISOString(),
  message,
  ...rest,
});

export const use = (id, command) => ({ type: 'tool_use', id, name: 'Bash', input: { command } });

export function reply(second, block, output_tokens = 5, id = 'first') {
  const message = { id: `msg_${id}`, model: 'm', content: [block], usage: { input_tokens: 7, output_tokens } };
  return row(second, 'assistant', message, { requestId: `req_${id}` });
}

export const answer = (second, tool_use_id, content, more = {}, rest = {}) =>
  row(second, 'user', { content: [{ type: 'tool_result', tool_use_id, content, ...more }] }, rest);

export const lines = (rows) => rows.map((each) => `${JSON.stringify(each)}\n`).join('');
