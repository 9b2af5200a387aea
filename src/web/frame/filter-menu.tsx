import { useState } from 'preact/hooks';
import { type Dimension, USAGE_DIMENSIONS } from '../../calls/dimensions.ts';
import { textAt } from '../api/answers.ts';
import { useAnswer } from '../api/use-answer.ts';
import { Icon } from '../components/icon.tsx';
import { Empty, Loaded } from '../components/loaded.tsx';
import { Menu } from '../components/menu.tsx';
import { Name } from '../components/name.tsx';
import { changed, go, usePlace } from '../place/place.ts';
import { ALL, keeping, paramsOf, type Value } from '../place/scope.ts';
import { labelOf } from '../words/labels.ts';
import type { Page } from './pages.ts';

const MOST_SHOWN = 100;

type Props = Pick<Page, 'isTimeless'> & { readonly dimensions: object };

export function FilterMenu(props: Props) {
  const label = (
    <>
      <Icon name="plus" /> Filter
    </>
  );
  return <Menu label={label}>{() => <Dimensions {...props} />}</Menu>;
}

/** Offers those that would select some calls and not others. */
function Dimensions(props: Props) {
  const contents = useAnswer('/contents');
  const [chosen, setChosen] = useState<Dimension>('team');
  return (
    <Loaded asking={contents}>
      {({ varied }) => {
        const offered = (varied as Dimension[])
          .filter((each) => each in props.dimensions)
          .sort((a, b) => labelOf(a).localeCompare(labelOf(b)));
        const dimension = offered.includes(chosen) ? chosen : offered[0];
        if (!dimension) return <Empty>There is nothing to filter by yet.</Empty>;
        return (
          <>
            <select
              aria-label="Filter by"
              value={dimension}
              onChange={({ currentTarget }) => setChosen(currentTarget.value as Dimension)}
            >
              {offered.map((each) => (
                <option key={each} value={each}>
                  {labelOf(each)}
                </option>
              ))}
            </select>
            <Values key={dimension} dimension={dimension} {...props} />
          </>
        );
      }}
    </Loaded>
  );
}

/** The values that occur under the other filters, commonest first. */
function Values({ dimension, dimensions, isTimeless }: Props & { dimension: Dimension }) {
  const place = usePlace();
  const [search, setSearch] = useState('');
  const others = keeping(place, (each) => each !== dimension);
  const params = paramsOf(isTimeless ? { from: ALL, filters: {} } : others);
  const values = useAnswer(dimensions === USAGE_DIMENSIONS ? '/usage' : '/stats', { ...params, group_by: dimension });
  // A call with no class or program is one of another tool, and no schedule is filtered to no team.
  const isOffered = (value: Value) => value !== null || !(isTimeless || dimension.startsWith('bash_'));
  const chosen = place.filters[dimension] ?? [];

  function toggle(value: Value) {
    const next = chosen.includes(value) ? chosen.filter((each) => each !== value) : [...chosen, value];
    go(changed(place, { filters: { ...others.filters, [dimension]: next } }));
  }

  return (
    <>
      <input
        type="search"
        aria-label="Find a value"
        placeholder="Find a value"
        onInput={({ currentTarget }) => setSearch(currentTarget.value.trim().toLowerCase())}
      />
      <Loaded asking={values} isQuiet>
        {({ rows }) => {
          const all = [...new Set([...rows.map((row) => textAt(row, dimension)).filter(isOffered), ...chosen])];
          const found = all.filter((value) => (value ?? 'unknown').toLowerCase().includes(search));
          return (
            <div class="menu-values">
              {found.slice(0, MOST_SHOWN).map((value) => (
                <label key={value}>
                  <input type="checkbox" checked={chosen.includes(value)} onChange={() => toggle(value)} />
                  {value === null && all.includes('unknown') ? (
                    <span class="unknown">none</span>
                  ) : (
                    <Name value={value} />
                  )}
                </label>
              ))}
              {found.length === 0 && <Empty>No such value in this range.</Empty>}
              {found.length > MOST_SHOWN && <Empty>Type to find the others.</Empty>}
            </div>
          );
        }}
      </Loaded>
    </>
  );
}
