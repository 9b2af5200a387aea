import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Dimension } from '../../calls/dimensions.ts';
import type { Answer } from '../api/answers.ts';
import { timescaleOf } from '../place/buckets.ts';
import type { Scope } from '../place/scope.ts';

/** What is asked once, and every page may need. */
export interface Service {
  readonly access: Answer<'/access'>;
  /** Absent while it loads: no page waits for it. */
  readonly status: Answer<'/status'> | undefined;
}

export const ServiceContext = createContext<Service | undefined>(undefined);

export function useService() {
  const { access, status } = useContext(ServiceContext) as Service;
  return {
    access,
    status,
    seesDetail: !access.aggregates_only,
    mayUse: (dimension: Dimension) => access.dimensions?.includes(dimension) ?? true,
  };
}

export function useTimescale(scope: Scope) {
  const { status, access } = useService();
  const earliest = Math.min(Date.now() - 1, status?.since ? Date.parse(status.since) : Date.now());
  return timescaleOf(scope, earliest, access.aggregates_only);
}
