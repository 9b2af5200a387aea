import Type from 'typebox';
import { CALL_DIMENSIONS } from '../../calls/dimensions.ts';
import { ratio } from '../../calls/measures.ts';
import { classifyProgram } from '../../shell/classify.ts';
import { programsIn } from '../../shell/programs-in.ts';
import { Tally } from '../../store/tallies/tally.ts';
import { retentionWarnings } from '../asking/grouping.ts';
import { question } from '../asking/question.ts';
import { rowOrder } from '../asking/row-order.ts';
import { choice, limit, nullable, PERIOD, several, Text, Warnings } from '../asking/schemas.ts';
import { periodOf } from '../asking/time-range.ts';
import { CANCELLED, MEASURE_COLUMNS, MEASURES, Measures, measuresOf, sumOf } from '../rows/call-measures.ts';
import { counted } from '../rows/in-words.ts';
import { addExample, bashCalls } from './history.ts';

const MOST_ROWS = 2000;

export const bashPrograms = question({
  path: '/bash/programs',
  summary: 'What runs inside other, unparsed and behind cd, where there is command text',
  dimensions: CALL_DIMENSIONS,
  parameters: {
    count: Type.Optional(
      choice(['main', 'every'], 'Counts a call under its main program, the default, or under every one that it runs'),
    ),
    sort: several('Measures or columns, with commas between them; a leading - puts the largest first'),
    limit: limit(MOST_ROWS, MOST_ROWS),
    ...CANCELLED,
  },
  answer: Type.Object({
    ...PERIOD,
    command_text_share: nullable(Type.Number(), 'The share of the selected Bash calls that have command text'),
    total: Measures,
    rows: Type.Array(
      Type.Object({
        program: nullable(Type.String(), 'Null where the command names none'),
        program_class: nullable(Type.String(), 'The class that it would have at the start of a command'),
        bash_command_class: Text,
        ...MEASURES,
        examples: Type.Array(Type.String()),
      }),
    ),
    warnings: Warnings,
  }),
  async ask(store, { query, selection: selected, zone }) {
    const selection = bashCalls(selected);
    const order = rowOrder(query, { by: ['program', 'bash_command_class'] }, MEASURE_COLUMNS);
    const groups = new Map<
      string,
      { program: string | null; bash_command_class: string | null; tally: Tally; examples: string[] }
    >();
    const withText = new Tally();
    let leftOut = 0;
    let read = { command: '', ...programsIn('') };
    for await (const batch of store.scanAlike({ ...selection, search: '' }, true)) {
      for (const alike of batch) {
        const command = alike.command as string;
        if (command !== read.command) read = { command, ...programsIn(command) };
        withText.addAlike(alike);
        const { bash_command_class } = alike.traits;
        for (const program of query.count === 'every' && read.main ? read.every : [read.main]) {
          const key = `${bash_command_class} ${program ?? ''}`;
          if (!groups.has(key) && groups.size < MOST_ROWS)
            groups.set(key, { program, bash_command_class, tally: new Tally(), examples: [] });
          const group = groups.get(key);
          if (!group) leftOut += alike.calls;
          else {
            group.tally.addAlike(alike);
            addExample(group.examples, command);
          }
        }
      }
    }

    const all = await store.tallyCalls(selection, { by: [] });
    const total = measuresOf(withText, undefined, query.cancelled === 'include');
    const rows = [...groups.values()].map(({ program, bash_command_class, tally, examples }) => ({
      program,
      program_class: program && classifyProgram(program).commandClass,
      bash_command_class,
      ...measuresOf(tally, total.calls, query.cancelled === 'include'),
      examples,
    }));
    const warnings = await retentionWarnings(store, all.isPartial);
    if (leftOut > 0)
      warnings.push(
        `Only the first ${MOST_ROWS} programs have rows, which leaves out ${counted(leftOut, 'use')} of others.`,
      );
    const command_text_share = ratio(total.calls, sumOf(all.groups).counts().calls);
    return { ...periodOf(selection, zone), command_text_share, total, rows: order(rows), warnings };
  },
});
