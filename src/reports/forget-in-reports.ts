import { RESOURCE_PREFIX } from '../calls/dimensions.ts';
import { caseless } from '../calls/person.ts';
import { attributeKind } from '../sources/privacy/attribute-kinds.ts';
import type { DocumentChange, StoreReader } from '../store/contract.ts';
import { type Kind, removed } from './documents.ts';

/** What goes when a document of each kind names the person. */
const REMOVED_TOGETHER: readonly (readonly [read: Kind, ...also: Kind[]])[] = [
  ['report_content', 'report_run'],
  ['report_run', 'report_content'],
  ['alert_notice'],
  ['alert_state'],
];
const PAGE = 100;

const textsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : value && typeof value === 'object' ? Object.values(value).flatMap(textsIn) : [];

const isPersonal = (dimension: string) =>
  dimension === 'user' ||
  (dimension.startsWith(RESOURCE_PREFIX) && attributeKind(dimension.slice(RESOURCE_PREFIX.length)) === 'personal');

/**
 * The changes, for `putDocuments`, that remove each stored run and alert message that names a person by one of their
 * caseless ids. Reports list no people, so these are the runs that were filtered by the person, or quote a rule with
 * their email. A bare login counts only in a filter, since it may be any word.
 */
export async function forgetInReports(store: StoreReader, ids: readonly string[]): Promise<DocumentChange[]> {
  const emails = ids.filter((id) => id.includes('@'));
  const names = (document: { filters?: Record<string, unknown> }) =>
    Object.entries(document.filters ?? {}).some(
      ([dimension, values]) => isPersonal(dimension) && textsIn(values).some((value) => ids.includes(caseless(value))),
    ) ||
    textsIn(document).some((text) =>
      caseless(text)
        .split(/[^\p{L}\p{M}\p{N}_.+@-]+/u)
        .some((word) => emails.includes(word.replace(/\.$/, ''))),
    );
  const changes = new Map<string, DocumentChange>();
  for (const kinds of REMOVED_TOGETHER) {
    let page = await store.documents(kinds[0], { limit: PAGE });
    for (; page.length > 0; page = await store.documents(kinds[0], { limit: PAGE, before: page.at(-1)?.id })) {
      for (const { id, body } of page) {
        if (!names(JSON.parse(body))) continue;
        for (const kind of kinds) changes.set(`${kind} ${id}`, removed(kind, id));
      }
    }
  }
  return [...changes.values()];
}
