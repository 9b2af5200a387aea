// The join of docs/figures.md, written plainly over all the parts at once. It shares no code with the product.

const KINDS = ['tool', 'execution', 'wait', 'result', 'decision'];
const known = (value) => (value === undefined || value === 'unknown' ? null : value);
const first = (values) => values.map(known).find((value) => value !== null) ?? null;

/** Parts are `{ kind, session, trace, id, parent, useId, at, duration, … }`, with undefined for what is not sent. */
export const referenceJoin = (parts) => partsByCall(parts).map(callOf);

/** Leaves out the parts that only their time could give to a call. */
export function withoutRepeats(parts) {
  const isSingle = (own) => own.every((a) => a.kind === 'wait' || own.filter((b) => b.kind === a.kind).length === 1);
  return parts
    .filter(({ kind, useId }) => useId !== undefined || (kind !== 'result' && kind !== 'decision'))
    .reduce((kept, part) => (partsByCall(kept.concat(part)).every(isSingle) ? kept.concat(part) : kept), []);
}

function partsByCall(parts) {
  const calls = new Map();
  const ownKey = (part) =>
    `${part.session} ${part.useId ?? (part.kind === 'tool' ? `span ${part.trace} ${part.id}` : '')}`;
  for (const part of parts) {
    const parent = parts.find((each) => each.kind === 'tool' && each.trace === part.trace && each.id === part.parent);
    const goesByParent = part.kind === 'wait' || (part.kind === 'execution' && part.useId === undefined);
    if (!(goesByParent && parent) && part.kind !== 'tool' && part.useId === undefined) continue;
    const key = ownKey(goesByParent && parent ? parent : part);
    calls.set(key, [...(calls.get(key) ?? []), part]);
  }
  return [...calls.values()];
}

function callOf(parts) {
  const latest = KINDS.map((kind) =>
    parts
      .filter((part) => part.kind === kind)
      .sort((a, b) => a.at - b.at || a.id - b.id)
      .at(-1),
  );
  const [tool, execution, wait, result, decided] = latest;
  const waits = parts.filter((part) => part.kind === 'wait');
  const estimate = tool && execution ? Math.max(0, tool.duration - execution.duration) : null;
  const wait_ms = waits.length > 0 ? waits.reduce((sum, part) => sum + part.duration, 0) : estimate;

  const deciders = [wait, decided, result];
  const decider = deciders.find((part) => known(part?.source));
  const source = decider?.source ?? null;
  const decision =
    first([decider, ...deciders].map((part) => part?.decision)) ?? (execution || result ? 'accept' : null);
  const isPrompt = source?.startsWith('user_') && (wait_ms === null || wait_ms >= 100);
  const other = decided?.verdict ? 'classifier' : source === 'hook' ? 'hook' : source ? 'config' : 'unknown';
  const success = first([execution?.success, result?.success]);
  const tool_name = first(latest.map((part) => part?.toolName));
  return {
    time: tool?.at ?? Math.min(...parts.map((part) => part.at)),
    tool_name,
    bash_command_class: known(tool?.commandClass) ?? (tool_name === 'Bash' ? 'unknown' : null),
    wait_ms,
    execution_ms: execution?.duration ?? result?.duration ?? null,
    duration_ms: tool?.duration ?? null,
    decision,
    source,
    decided_by: isPrompt ? 'person' : other,
    outcome: success ? 'succeeded' : success === false && decision !== 'reject' ? 'failed' : null,
  };
}
