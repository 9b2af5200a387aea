import type { ModelRequest, Session } from '../model/session.ts';
import type { Attributes, PointRecord } from './client-export.ts';

const intervalMs = 60_000;
const sessionCount = { name: 'claude_code.session.count', description: 'Count of CLI sessions started', unit: '' };
const cost = { name: 'claude_code.cost.usage', description: 'Cost of the Claude Code session', unit: 'USD' };
const tokens = { name: 'claude_code.token.usage', description: 'Number of tokens used', unit: 'tokens' };
const activeTime = { name: 'claude_code.active_time.total', description: 'Total active time in seconds', unit: 's' };

/** The session's usage a third time, as delta sums collected every minute and on exit. In time order. */
export function recordMetrics(session: Session): PointRecord[] {
  const minutes = new Map<number, ModelRequest[]>([[0, []]]);
  for (const request of session.turns.flatMap((turn) => turn.requests)) {
    const minute = Math.floor((request.start + request.durationMs - session.start) / intervalMs);
    minutes.set(minute, [...(minutes.get(minute) ?? []), request]);
  }
  return [...minutes]
    .sort(([a], [b]) => a - b)
    .flatMap(([minute, requests]) => {
      const start = session.start + minute * intervalMs;
      const time = Math.min(start + intervalMs, session.end);
      const point = ({ name, description, unit }: typeof cost, value: number, attributes: Attributes): PointRecord => {
        return { name, description, unit, start, time, value, attributes };
      };
      const sum = (read: (request: ModelRequest) => number) => requests.reduce((total, each) => total + read(each), 0);
      const points = minute === 0 ? [point(sessionCount, 1, { start_type: 'fresh' })] : [];
      const model = requests[0]?.model;
      if (!model) return points;
      const usage = (type?: string) => ({
        model,
        canonical_model: model,
        query_source: 'main',
        effort: 'medium',
        type,
      });
      return points.concat(
        point(cost, sum((request) => request.costMicros) / 1e6, usage()),
        tokenTypes.map(([type, field]) =>
          point(
            tokens,
            sum((request) => request[field]),
            usage(type),
          ),
        ),
        point(activeTime, sum((request) => request.durationMs) / 1000, { type: 'cli' }),
      );
    });
}

const tokenTypes = [
  ['input', 'inputTokens'],
  ['output', 'outputTokens'],
  ['cacheRead', 'cacheReadTokens'],
  ['cacheCreation', 'cacheCreationTokens'],
] as const;
