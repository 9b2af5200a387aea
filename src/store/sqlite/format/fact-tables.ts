import { TRAIT_DIMENSIONS } from '../../../calls/dimensions.ts';
import { USAGE_AMOUNTS } from '../../../calls/usage.ts';
import { SUMMED_FIELDS } from '../../tallies/sums.ts';

/**
 * The two large tables. A row has a time, an origin, a kind (the id in a lookup table that gives `dimensions`), and
 * figures.
 */
export const FACT_TABLES = {
  calls: {
    kind: 'traits',
    lookup: 'traits',
    dimensions: Object.keys(TRAIT_DIMENSIONS),
    figures: [...SUMMED_FIELDS],
  },
  usage: {
    kind: 'model',
    lookup: 'models',
    dimensions: ['model'],
    figures: ['is_request', 'priced', ...USAGE_AMOUNTS],
  },
} satisfies Record<string, { kind: string; lookup: string; dimensions: string[]; figures: string[] }>;

export type FactTable = keyof typeof FACT_TABLES;

/** The columns that a scan reads, in order. Only calls have the last two, which lead to their texts. */
export const columnsOf = (facts: FactTable, withTexts: boolean) => [
  'time',
  'origin',
  FACT_TABLES[facts].kind,
  ...FACT_TABLES[facts].figures,
  ...(withTexts ? ['id', 'text'] : []),
];

export const TIME = 0;
export const ORIGIN = 1;
export const KIND = 2;
export const FIGURES = 3;
export const ID = FIGURES + SUMMED_FIELDS.length;
export const TEXT = ID + 1;
