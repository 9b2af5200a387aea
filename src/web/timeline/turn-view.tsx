import { useState } from 'preact/hooks';
import { callHref } from '../calls/call-dialog.tsx';
import { CallName, CallResult, keyOf } from '../calls/call-parts.tsx';
import { percent, ticksTo } from '../charts/axis.ts';
import { colourOf } from '../charts/colours.ts';
import { sumOf } from '../charts/series.ts';
import { usePlace } from '../place/place.ts';
import { counted, formatClock, formatCost, formatDuration } from '../words/formats.ts';
import type { Call, Item, Turn, Work } from './turns.ts';

export const BARS = {
  request: { name: 'Model request', colour: 'var(--rest)' },
  prompt: { name: 'Waiting for a person', colour: colourOf('person') },
  check: { name: 'Other wait', colour: colourOf('classifier') },
  run: { name: 'Execution', colour: colourOf('hook') },
};

/** Each turn has its own time scale, since the pauses between turns would dwarf the work. */
export function TurnView({ turn, startsOpen }: { turn: Turn; startsOpen: boolean }) {
  const [isOpen, setIsOpen] = useState(startsOpen);
  const { prompt, start, end, steps, items } = turn;
  const length = prompt?.prompt_length ? `, ${counted(prompt.prompt_length, 'character')}` : '';
  return (
    <details class="turn" open={isOpen} onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
      <summary>
        <b>{formatClock(start)}</b>
        <span>
          {prompt ? (prompt.prompt ?? `The person typed a message${length}`) : 'Work without a known message'}
        </span>
        <span class="muted">
          {counted(steps.filter(({ kind }) => kind === 'call').length, 'call')} · {formatDuration(end - start)}
        </span>
      </summary>
      {isOpen && end > start && <Axis length={end - start} />}
      {isOpen && <Requests turn={turn} />}
      {isOpen && <Items items={items} turn={turn} depth={0} />}
    </details>
  );
}

function Items({ items, turn, depth }: { items: readonly Item[]; turn: Turn; depth: number }) {
  return (
    <ol style={{ '--depth': `${depth}` }}>
      {items.map((item, index) => (
        <li key={index}>
          {item.kind === 'subagent' ? (
            <details class="subagent" open>
              <summary>
                Subagent <code>{item.agent_id}</code> <span class="muted">{counted(item.calls, 'call')}</span>
              </summary>
              <Items items={item.items} turn={turn} depth={depth + 1} />
            </details>
          ) : (
            <CallView step={item} turn={turn} />
          )}
        </li>
      ))}
    </ol>
  );
}

function Axis({ length }: { length: number }) {
  return (
    <div class="step step-axis" aria-hidden="true">
      <span />
      <span class="step-track">
        {ticksTo(length, formatDuration, true)
          .filter((tick) => tick < length * 0.9)
          .map((tick) => (
            <span key={tick} style={{ left: percent(tick, length) }}>
              {tick && formatDuration(tick).replace('.0', '')}
            </span>
          ))}
      </span>
    </div>
  );
}

function barOf({ time }: Work, { start, end }: Turn, kind: keyof typeof BARS, after: number | null, ms: number | null) {
  if (ms === null) return null;
  const left = percent(Date.parse(time) - start + (after ?? 0), end - start);
  return (
    <span
      title={`${BARS[kind].name}: ${formatDuration(ms)}`}
      style={{ left, width: percent(ms, end - start), background: BARS[kind].colour }}
    />
  );
}

/** All of a turn's model requests share one row. */
function Requests({ turn }: { turn: Turn }) {
  const requests = turn.steps.filter((step) => step.kind === 'request');
  if (requests.length === 0) return null;
  const costs = requests.map(({ cost_usd }) => cost_usd);
  const cost = sumOf(costs);
  return (
    <div class="step muted">
      <span class="step-name">
        {counted(requests.length, 'model request')}
        {cost !== null && `, ${costs.includes(null) ? 'at least ' : ''}${formatCost(cost)}`}
      </span>
      <span class="step-track">{requests.map((step) => barOf(step, turn, 'request', 0, step.duration_ms))}</span>
      <span />
      <span>{formatDuration(sumOf(requests.map(({ duration_ms }) => duration_ms)))}</span>
      <span />
    </div>
  );
}

function CallView({ step, turn }: { step: Call; turn: Turn }) {
  const place = usePlace();
  const isPrompt = step.decided_by === 'person';
  return (
    <a class="step" href={callHref(place, step)} aria-current={keyOf(step) === place.options?.at}>
      <span class="step-name">
        <CallName call={step} />
      </span>
      <span class="step-track">
        {barOf(step, turn, isPrompt ? 'prompt' : 'check', 0, step.wait_ms)}
        {barOf(step, turn, 'run', step.wait_ms, step.execution_ms)}
      </span>
      <span class={isPrompt ? 'waited' : 'muted'}>{formatDuration(step.wait_ms)}</span>
      <span>{formatDuration(step.execution_ms)}</span>
      <span>
        <CallResult call={step} />
      </span>
    </a>
  );
}
