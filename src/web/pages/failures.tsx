import type { Answer, RowOf } from '../api/answers.ts';
import { useAnswer } from '../api/use-answer.ts';
import { useCallsHref } from '../calls/use-calls-href.ts';
import { BarList } from '../charts/bar-list.tsx';
import { ExportButton } from '../components/export-button.tsx';
import { Fold } from '../components/fold.tsx';
import { Loaded } from '../components/loaded.tsx';
import { Badge, Name } from '../components/name.tsx';
import { NothingHere } from '../components/nothing-here.tsx';
import { Panel } from '../components/panel.tsx';
import { Prose } from '../components/prose.tsx';
import { usePlace } from '../place/place.ts';
import { FAILED, paramsOf } from '../place/scope.ts';
import { counted, formatCount, formatDuration, printable } from '../words/formats.ts';

const KINDS: Readonly<Record<string, string>> = { check: 'a check did its job', environment: 'the environment' };

export function Failures() {
  const failures = useAnswer('/failures', paramsOf(usePlace()));
  return (
    <Loaded asking={failures}>
      {({ total, causes, rows }) => {
        if (total.calls === 0) return <NothingHere what="failed calls" />;
        const programs = rows.filter(({ program, remedy }) => program !== null || remedy);
        return (
          <>
            {causes.some(({ failure_cause }) => failure_cause) && <Causes causes={causes} />}
            {programs.length > 0 && (
              <Panel
                title="What failed"
                note="By the time that it ran"
                actions={<ExportButton name="failures" of={programs} />}
              >
                <Fold items={programs} most={10}>
                  {(shown) => (
                    <ul class="entries">
                      {shown.map((row) => (
                        <Failure key={`${row.failure_cause} ${row.program}`} {...row} />
                      ))}
                    </ul>
                  )}
                </Fold>
              </Panel>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function Causes({ causes }: Pick<Answer<'/failures'>, 'causes'>) {
  const [place, callsHref] = [usePlace(), useCallsHref()];
  const bars = causes.map(({ failure_cause, kind, calls }) => ({
    name: <Name value={failure_cause} />,
    value: calls,
    note: KINDS[kind ?? ''],
    href: callsHref(place, { where: { ...FAILED, failure_cause } }),
  }));
  return (
    <Panel title="Causes" note="Failed calls of every tool">
      <BarList bars={bars.sort((a, b) => b.value - a.value)} format={formatCount} />
    </Panel>
  );
}

function Failure({
  failure_cause,
  kind,
  program,
  calls,
  execution_ms,
  remedy,
  examples: [example],
}: RowOf<'/failures'>) {
  const href = useCallsHref()(usePlace(), { where: { ...FAILED, failure_cause } }, { failed_program: program ?? '' });
  return (
    <li>
      <div class="entry-head">
        {program !== null && <code>{printable(program)}</code>}
        {failure_cause && <Badge tone={kind === 'environment' ? 'warn' : 'plain'}>{failure_cause}</Badge>}
        <span>
          {execution_ms.count > 0 && <span class="muted">{formatDuration(execution_ms.total)} in </span>}
          <a class={href && 'link'} href={href}>
            {counted(calls, 'call')}
          </a>
        </span>
      </div>
      {remedy && (
        <p>
          <Prose text={remedy} />
        </p>
      )}
      {example && <code class="muted one-line">{printable(example)}</code>}
    </li>
  );
}
