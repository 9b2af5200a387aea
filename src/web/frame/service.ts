import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Dimension } from '../../calls/dimensions.ts';
import type { Answer } from '../api/answers.ts';
import type { Asking } from '../api/use-answer.ts';
import { timescaleOf } from '../place/buckets.ts';
import type { Scope } from '../place/scope.ts';

/** The dimensions that have columns or tables of their own, which are left out where all calls share one value. */
export const OPTIONAL_DIMENSIONS = ['user', 'team', 'repository', 'version', 'purpose'] as const;

export type Content = Answer<'/contents'>['has'][number];

/** What every page may need. */
export interface Service {
  readonly access: Answer<'/access'>;
  readonly contents: Answer<'/contents'>;
  /** No page waits for it. */
  readonly watching: Asking<Answer<'/status'>>;
}

export const ServiceContext = createContext<Service | undefined>(undefined);

export function useService() {
  const { access, contents, watching } = useContext(ServiceContext) as Service;
  return {
    access,
    watching,
    status: watching.answer,
    has: (content: Content) => contents.has.includes(content),
    varies: (dimension: (typeof OPTIONAL_DIMENSIONS)[number]) => contents.varied.includes(dimension),
    /** The parameter that asks advice for the evidence that one person can have. */
    personal: access.aggregates_only || contents.varied.includes('user') ? undefined : 'true',
    seesDetail: !access.aggregates_only,
    mayUse: (dimension: Dimension) => access.dimensions?.includes(dimension) ?? true,
  };
}

export function useTimescale(scope: Scope) {
  const { status, access } = useService();
  const earliest = Math.min(Date.now() - 1, status?.since ? Date.parse(status.since) : Date.now());
  return timescaleOf(scope, earliest, access.aggregates_only);
}
