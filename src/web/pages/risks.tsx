import { toldCount } from '../../insights/rows/as-told.ts';
import { RISK_NAMES, RISKS } from '../../shell/programs/entry.ts';
import type { Answer, RowOf } from '../api/answers.ts';
import { type Asking, useAnswer } from '../api/use-answer.ts';
import { CallList } from '../calls/call-list.tsx';
import { measureColumns } from '../calls/measure-columns.tsx';
import { useCallsHref } from '../calls/use-calls-href.ts';
import { Loaded } from '../components/loaded.tsx';
import { NothingHere } from '../components/nothing-here.tsx';
import { type Column, numberColumn } from '../components/table.tsx';
import { TablePanel } from '../components/table-panel.tsx';
import { useService } from '../frame/service.ts';
import { usePlace } from '../place/place.ts';
import { narrow, paramsOf, UNASKED } from '../place/scope.ts';
import { counted, formatCount, formatDuration } from '../words/formats.ts';

type Row = RowOf<'/risks'>;

export function Risks() {
  const [place, { seesDetail }] = [usePlace(), useService()];
  const risks = useAnswer('/risks', paramsOf(place));
  return (
    <Loaded asking={risks}>
      {({ total: { calls, ran_unasked, prompt_unknown } }) =>
        calls === 0 ? (
          <NothingHere what="calls with a known risk" />
        ) : (
          <>
            <p class="headline">
              {prompt_unknown > 0 && !ran_unasked ? (
                `${counted(calls, 'risky call')}.`
              ) : (
                <>
                  Of {counted(calls, 'risky call')}, <b>{formatCount(ran_unasked)}</b> ran with nobody asked.
                </>
              )}
              {prompt_unknown > 0 && ` Who decided is unknown for ${formatCount(prompt_unknown)}.`}
            </p>
            <ByRisk risks={risks} />
            {seesDetail && !!ran_unasked && (
              <CallList title="Ran unasked" scope={narrow(place, { risk: RISK_NAMES, ...UNASKED })} limit={15} />
            )}
          </>
        )
      }
    </Loaded>
  );
}

function ByRisk({ risks }: { risks: Asking<Answer<'/risks'>> }) {
  const [place, callsHref] = [usePlace(), useCallsHref()];
  const { quick_ms = null, total } = risks.answer ?? {};
  const name = ({ risk }: Row) => (
    <>
      <a href={callsHref(place, { where: { risk } })}>{risk}</a> <span class="muted aside">{RISKS[risk]}</span>
    </>
  );
  const quick = `Approved within ${formatDuration(quick_ms)}`;
  const columns: Column<Row>[] = [
    { label: 'Risk', kind: 'wide', name: 'name', sortKey: (row) => row.risk, cell: name },
    ...measureColumns<Row>(['ran_unasked', 'calls', 'prompts', 'rejected'], ({ risk }, measure) =>
      callsHref(narrow(place, { risk }), measure),
    ),
    ...(total?.quick_approvals === null
      ? []
      : [numberColumn<Row>(quick, 'quick', (row) => toldCount(row.quick_approvals, row), formatCount)]),
  ];
  return (
    <TablePanel
      title="By risk"
      note="Told from command text. A call may have several, and some are missed"
      asking={risks}
      columns={columns}
      order={{ option: 'sort_risk', byDefault: '-ran_unasked' }}
    />
  );
}
