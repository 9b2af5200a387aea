import { USAGE_AMOUNTS } from '../../calls/usage.ts';

/** Usage of a group, mergeable. Both lists are in the order of `USAGE_AMOUNTS`. */
export class UsageTally {
  requests = 0;
  /** Sums, such as metrics, which say nothing of the number of requests. */
  points = 0;
  /** Less those whose cost is in a sum, which may lie in another group. */
  requestsWithoutCost = 0;
  readonly sums: number[] = USAGE_AMOUNTS.map(() => 0);
  /** How many requests and points gave each amount. */
  readonly given: number[] = USAGE_AMOUNTS.map(() => 0);

  merge(other: UsageTally): void {
    this.requests += other.requests;
    this.points += other.points;
    this.requestsWithoutCost += other.requestsWithoutCost;
    other.sums.forEach((sum, index) => {
      (this.sums[index] as number) += sum;
      (this.given[index] as number) += other.given[index] as number;
    });
  }
}
