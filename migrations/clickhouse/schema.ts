/** What a migration may do. On a cluster, each table becomes a replicated one behind a Distributed one. */
export interface Schema {
  /** Does nothing if the table exists, so that a migration can be run again, or by two processes at once. */
  createTable(name: string, table: Table): Promise<void>;
  /** Each must be harmless to repeat, such as `ADD COLUMN IF NOT EXISTS`. */
  alterTable(name: string, changes: readonly string[]): Promise<void>;
  /** It must be harmless to repeat. */
  run(statement: string): Promise<void>;
  createView(name: string, select: string): Promise<void>;
}

export interface Table {
  readonly columns: string;
  /** A MergeTree engine. */
  readonly engine: string;
  /** From PARTITION BY to just before SETTINGS. */
  readonly layout: string;
  readonly settings?: string;
  /** Rows that replace each other must agree on this. Without it, the table lives on the first shard. */
  readonly shardBy?: string;
}
