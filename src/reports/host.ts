import Type, { type Static } from 'typebox';
import { type Question, question } from '../insights/asking/question.ts';
import type { StoreWriter } from '../store/contract.ts';
import { type Documents, type Kind, readDocuments } from './documents.ts';

/** What schedules, alerts and metrics need of the service. They read only by asking, so never on the main thread. */
export interface ReportHost {
  /** Takes a query that would pass the question's schemas, defaults included. */
  ask<Q extends Question>(question: Q, query: object, body?: object): Promise<Static<Q['answer']>>;
  readonly store: Pick<StoreWriter, 'putDocuments' | 'write'>;
  /** Keeps two servers of one store from both reporting. Without it, `--role` alone does. */
  readonly lock?: { take(hasWork: boolean): boolean; release(): void } | undefined;
  now(): number;
  warn(fields: object, message: string): void;
}

export const storedDocuments = question({
  path: 'documents',
  summary: 'Documents of a kind, by falling id',
  parameters: { kind: Type.Unsafe<Kind>(Type.String()), id: Type.Optional(Type.String()) },
  answer: Type.Array(Type.Unknown()),
  ask: (store, { query: { kind, id } }) => readDocuments(store, kind, { id }),
});

export const askDocuments = <K extends Kind>({ ask }: ReportHost, kind: K, id?: string) =>
  ask(storedDocuments, { kind, id }) as Promise<Documents[K][]>;
