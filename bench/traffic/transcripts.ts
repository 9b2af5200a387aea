import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateSessions } from '../../src/demo/model/generate-sessions.ts';
import type { Call, ModelRequest, Session } from '../../src/demo/model/session.ts';

/** With its rows, a call then takes just under 10 KB. The client keeps each output twice. */
const OUTPUT = 'src/cart.js:12:  const total = items.reduce((sum, { price }) => sum + price, 0); // "net"\n'.repeat(38);

/** Writes one person's generated sessions under `folder/projects`, as Claude Code 2.1.358 would, until they take `bytes`. */
export function writeTranscripts(folder: string, bytes: number, end: number): { calls: number; bytes: number } {
  const written = { calls: 0, bytes: 0 };
  for (const session of generateSessions({ calls: Math.ceil(bytes / 5000), users: 200, days: 30, seed: 1, end })) {
    const project = join(folder, 'projects', `-home-dev-${session.repository ?? 'notes'}`);
    const text = [...rowsOf(session)].map((row) => `${JSON.stringify(row)}\n`).join('');
    mkdirSync(project, { recursive: true });
    writeFileSync(join(project, `${session.id}.jsonl`), text);
    written.calls += session.turns.reduce((sum, turn) => sum + turn.calls.length, 0);
    written.bytes += Buffer.byteLength(text);
    if (written.bytes >= bytes) break;
  }
  return written;
}

function* rowsOf({ id, repository, entrypoint, turns }: Session): Generator<object> {
  let number = 0;
  const row = (type: string, time: number, rest: object) => ({
    parentUuid: `${id}-${number}`,
    isSidechain: false,
    type,
    ...rest,
    uuid: `${id}-${++number}`,
    timestamp: new Date(time).toISOString(),
    userType: 'external',
    entrypoint,
    cwd: `/home/dev/${repository ?? 'notes'}`,
    sessionId: id,
    version: '2.1.358',
    gitBranch: 'main',
  });
  for (const { start, mode, requests, calls } of turns) {
    yield row('user', start, {
      message: { role: 'user', content: 'Fix the totals of the cart.' },
      permissionMode: mode,
    });
    for (const request of requests) {
      const own = calls.filter((call) => call.request === request);
      const time = request.start + request.durationMs;
      yield row('assistant', time, replyOf(request, { type: 'text', text: 'I will look at the cart first.' }));
      for (const call of own) yield row('assistant', call.start, replyOf(request, useOf(call)));
      for (const call of own) {
        const started = new Date(call.start + call.permission.waitMs).toISOString();
        if (call.execution)
          yield { type: 'call-started', sessionId: id, timestamp: started, toolUseId: call.toolUseId };
        yield row('user', call.start + call.durationMs, resultOf(call));
      }
    }
  }
}

const useOf = ({ toolUseId, tool, command }: Call) => ({
  type: 'tool_use',
  id: toolUseId,
  name: tool,
  input: command ? { command: command.text } : { file_path: '/home/dev/shop/src/cart.js' },
});

const replyOf = (request: ModelRequest, block: object) => ({
  requestId: request.id,
  message: {
    id: `msg_${request.id}`,
    role: 'assistant',
    model: request.model,
    content: [block],
    usage: {
      input_tokens: request.inputTokens,
      output_tokens: request.outputTokens,
      cache_read_input_tokens: request.cacheReadTokens,
      cache_creation_input_tokens: request.cacheCreationTokens,
    },
  },
});

function resultOf({ toolUseId, permission: { decision, source }, execution }: Call) {
  const content = execution ? (execution.succeeded ? OUTPUT : `Exit code 1\n${OUTPUT}`) : 'No.';
  return {
    message: {
      role: 'user',
      content: [{ type: 'tool_result', tool_use_id: toolUseId, content, is_error: !execution?.succeeded }],
    },
    toolUseResult: { stdout: content, stderr: '', interrupted: false },
    permissionDecision: { decision, source },
  };
}
