import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const { TEST_CLICKHOUSE_URL: server, TEST_CLICKHOUSE_CLUSTER: named } = process.env;
/** `one_shard` is engine.js's own. A real server has a cluster only if one is named. */
const cluster = server ? named : 'one_shard';

const project = (name: string, TEST_CLICKHOUSE_CLUSTER: string) => ({
  test: {
    name,
    include: ['test/conformance/**/*.test.ts', 'test/clickhouse/*.test.ts'],
    env: { TEST_CLICKHOUSE_CLUSTER },
    isolate: false,
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});

/** Files run from the largest down. This small one takes the longest, and would end the run on one core. */
class RecordingsFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => Number(!moduleId.endsWith('recordings.test.ts'));
    const byProject = (a: TestSpecification, b: TestSpecification) => a.project.name.localeCompare(b.project.name);
    return (await super.sort(files)).sort((a, b) => byProject(a, b) || rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    globalSetup: 'test/clickhouse/global-setup.ts',
    maxWorkers: 2,
    sequence: { sequencer: RecordingsFirst },
    projects: [project('single', ''), ...(cluster ? [project('distributed', cluster)] : [])],
  },
});
