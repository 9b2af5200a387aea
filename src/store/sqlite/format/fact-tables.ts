import { TRAIT_NAMES } from '../../../calls/dimensions.ts';
import { USAGE_AMOUNTS } from '../../../calls/usage.ts';

/**
 * The two large tables. A row has a time, an origin, a kind (the id in a lookup table that gives `dimensions`), and
 * figures. Blocks keep these columns in this order.
 */
export const FACT_TABLES = {
  calls: {
    kind: 'traits',
    lookup: 'traits',
    dimensions: TRAIT_NAMES,
    figures: ['wait_ms', 'execution_ms', 'duration_ms'],
  },
  usage: { kind: 'model', lookup: 'models', dimensions: ['model'], figures: ['rank', ...USAGE_AMOUNTS] },
} satisfies Record<string, { kind: string; lookup: string; dimensions: string[]; figures: string[] }>;

export type FactTable = keyof typeof FACT_TABLES;

export const TIME = 0;
export const ORIGIN = 1;
export const KIND = 2;
export const FIGURES = 3;
