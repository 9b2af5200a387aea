import { RECORD_LIMITS } from '../calls/limits.ts';
import { invalid, Problem } from '../runtime/problem.ts';

/** Why a store turns an entry away. */
export const TOO_OLD = 'the record is older than the retention watermark';
export const TOO_MANY_PARTS = `its call already has ${RECORD_LIMITS.partsPerCall} parts, or its tool_use_id ${RECORD_LIMITS.partsPerId}`;

/** The counter that a store raises for each entry that it turns away. */
export const rejectedCounter = (reason: string): string => `rejected:${reason}`;
export const DUPLICATES_COUNTER = 'duplicates';

/** Until a sealed day is removed, the archive holds later records of its calls, which a copy would count again. */
export const retentionMidway = () =>
  new Problem('unavailable', 'retention is midway: let the service finish it, or run `toolscope rebuild` first');

export const holdsEarlierRecords = () =>
  invalid('this database has records from before the end of the pruned days, so those need a new database');
