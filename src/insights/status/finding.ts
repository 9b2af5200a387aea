import Type, { type Static } from 'typebox';
import type { Selection, StoreReader, Summary } from '../../store/contract.ts';
import type { Limits } from '../asking/limits.ts';
import { choice } from '../asking/schemas.ts';

export const Finding = Type.Object({
  code: Type.String({ description: 'Stable, for programs' }),
  level: choice(['problem', 'note'], 'A problem makes figures missing or incomplete; a note says what could be added'),
  message: Type.String(),
  fix: Type.String(),
});
export type Finding = Static<typeof Finding>;

export interface Evidence {
  readonly store: StoreReader;
  readonly summary: Summary;
  /** The week up to the latest record, so that a fault which was put right stops showing. */
  readonly recent: Selection;
  readonly now: number;
  /** With these, the summary has none of the service's counts. */
  readonly limits: Limits | undefined;
}

/** One kind of reason why figures are missing. Findings name no person. */
export type Check = (evidence: Evidence) => Promise<Finding[]> | Finding[];
