import Type from 'typebox';
import { question } from './asking/question.ts';
import { nullable } from './asking/schemas.ts';

export const access = question({
  path: '/access',
  summary: 'The limits of the token or person that asks',
  parameters: {},
  answer: Type.Object({
    user: nullable(Type.String(), 'Who has signed in; null for a token'),
    limited: Type.Boolean({ description: 'A limited token is also refused stored reports, alerts and /metrics' }),
    name: nullable(Type.String(), "The token's name in the config file"),
    filter: Type.Record(Type.String(), Type.Array(Type.String()), { description: 'Added to every question' }),
    aggregates_only: Type.Boolean({ description: 'Whether people, sessions, commands and events are refused' }),
    dimensions: nullable(Type.Array(Type.String()), 'All that it may filter and group by; null for any'),
    min_people: nullable(Type.Integer(), 'With aggregates only, a group of fewer people is left out'),
  }),
  ask: async (_store, { limits, person }) => ({
    user: person ?? null,
    limited: limits !== undefined,
    name: limits?.name ?? null,
    filter: Object.fromEntries(limits?.filters.map(({ dimension, values }) => [dimension, values as string[]]) ?? []),
    aggregates_only: Boolean(limits?.aggregates),
    dimensions: limits?.aggregates?.by.slice() ?? null,
    min_people: limits?.aggregates?.minPeople ?? null,
  }),
});
