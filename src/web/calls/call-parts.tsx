import type { CallRow } from '../../insights/rows/call-row.ts';
import { colourOf } from '../charts/colours.ts';
import { Badge, Swatch } from '../components/name.tsx';
import { printable, UNKNOWN } from '../words/formats.ts';

/** Paths differ at their ends, which a cell would cut off. */
function endOf(path: string): string {
  const names = path.split(/(?=[/\\])/);
  return names.length > 4 ? `…${names.slice(-3).join('')}` : path;
}

/** What was run: the command if the client sent it, else its program, else the tool. */
export function CallName({ call }: { call: CallRow }) {
  const { command, bash_argv0, bash_command_class, tool_name } = call;
  const text = command || (bash_argv0 && bash_argv0 !== 'unknown' && `${bash_argv0} …`);
  return (
    <span class="call-name">
      <Swatch colour={bash_command_class ? colourOf(bash_command_class) : 'var(--rest)'} />{' '}
      {text ? <code>{printable(text)}</code> : (tool_name ?? 'unknown tool')}
      {!text && call.subject && <code class="muted"> {printable(endOf(call.subject))}</code>}
    </span>
  );
}

export function CallResult({ call: { decision, decided_by, outcome } }: { call: CallRow }) {
  if (decision === 'reject') {
    const word = decided_by === 'person' ? 'refused' : decided_by === 'unknown' ? 'rejected' : 'blocked';
    return <Badge tone="warn">{word}</Badge>;
  }
  if (decision === 'cancelled') return <Badge>cancelled</Badge>;
  if (outcome === 'failed') return <Badge tone="bad">failed</Badge>;
  return <span class="muted">{outcome ?? UNKNOWN}</span>;
}

/** Names a call in the address. */
export const keyOf = (call: CallRow): string => call.tool_use_id ?? `${call.trace_id}-${call.time}`;
