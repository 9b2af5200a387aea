import Type from 'typebox';
import { CALL_DIMENSIONS, type Dimension, ID_DIMENSIONS, USAGE_DIMENSIONS } from '../calls/dimensions.ts';
import { Problem } from '../runtime/problem.ts';
import { unlessForbidden } from './asking/limits.ts';
import { question } from './asking/question.ts';
import { choice, several } from './asking/schemas.ts';
import { listed, readDimension } from './asking/selection.ts';

const KINDS = ['telemetry', 'commands', 'failures', 'usage', 'sdk', 'reports'] as const;
const SUMMARISED = Object.keys(CALL_DIMENSIONS).filter((name) => !Object.hasOwn(ID_DIMENSIONS, name));

export const contents = question({
  path: '/contents',
  summary: 'What kinds of data there are, so that a page can leave out what has nothing behind it',
  parameters: { among: several('The dimensions to look at; by default, all but ids') },
  answer: Type.Object({
    has: Type.Array(choice(KINDS, '`telemetry` is a call from more than a transcript, and `commands` one with text')),
    varied: Type.Array(Type.String(), { description: 'The dimensions that have several values, counting null' }),
  }),
  async ask(store, { query, selection }) {
    const valuesIn = async (tally: 'tallyCalls' | 'tallyUsage', by: Dimension) =>
      (await unlessForbidden(async () => (await store[tally](selection, { by: [by] })).groups))?.map(
        ({ values }) => values[0],
      ) ?? [];
    const anyCall = async (by: Dimension, isIt: (value: unknown) => boolean) =>
      (await valuesIn('tallyCalls', by)).some(isIt);
    const anyDocument = async (kind: string) =>
      Boolean((await unlessForbidden(() => store.documents(kind, { limit: 1 })))?.length);

    async function isVaried(name: string) {
      const dimension = readDimension('among', name, CALL_DIMENSIONS);
      try {
        const ofCalls = await valuesIn('tallyCalls', dimension);
        if (ofCalls.length > 1 || !Object.hasOwn(USAGE_DIMENSIONS, name)) return ofCalls.length > 1;
        return new Set([...ofCalls, ...(await valuesIn('tallyUsage', dimension))]).size > 1;
      } catch (error) {
        if (error instanceof Problem && error.kind === 'too_large') return true;
        throw error;
      }
    }

    const has = {
      telemetry: await anyCall('seen_in', (value) => value !== 'transcript'),
      commands: await anyCall('purpose', Boolean),
      failures: await anyCall('outcome', (value) => value === 'failed'),
      usage: (await valuesIn('tallyUsage', 'model')).length > 0,
      sdk: await anyCall('environment', (value) => value === 'sandbox' || value === 'client'),
      reports:
        (await anyDocument('report_schedule')) ||
        (await anyDocument('report_run')) ||
        (await anyDocument('alert_state')),
    };
    const varied = [];
    for (const name of new Set(query.among ? listed(query.among) : SUMMARISED)) {
      if (await isVaried(name)) varied.push(name);
    }
    return { has: KINDS.filter((kind) => has[kind]), varied };
  },
});
