// What the config chooses from. Every command loads the config, so this imports no question.
import Type from 'typebox';
import { USAGE_AMOUNTS } from '../calls/usage.ts';
import { MEASURE_COLUMNS } from '../insights/rows/call-measures.ts';

export const FORMATS = ['html', 'markdown', 'csv', 'json'] as const;
export type Format = (typeof FORMATS)[number];

export const Title = Type.String({
  minLength: 1,
  maxLength: 100,
  default: 'Claude Code commands',
  description: 'The heading of the report',
});

/** The classes whose share of Bash calls is a measure. */
export const SHARED_CLASSES = ['other', 'unparsed', 'unknown'];
export const USAGE_MEASURES = ['requests', ...USAGE_AMOUNTS] as const;
export const MEASURE_NAMES = [
  ...MEASURE_COLUMNS,
  ...SHARED_CLASSES.map((name) => `${name}_share`),
  'mixup_rate',
  ...USAGE_MEASURES,
];
