// ClickHouse in this process (chdb), behind enough of its HTTP interface for the official client, on loopback.
// Usage: node engine.js FOLDER [SETTING=VALUE…]. Prints its URL, and runs until its standard input ends.
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);
const { Session } = require('chdb');
// The package's own methods would encode again the parameters that the client has encoded.
const native = require(join(dirname(require.resolve('chdb')), 'dist/loader.js')).loadNative();

const [folder, ...settings] = process.argv.slice(2);
const password = randomBytes(12).toString('hex');
const authorization = `Basic ${Buffer.from(`tester:${password}`).toString('base64')}`;

// One shard, which ClickHouse knows for itself by the port, and so reaches without a network. Nothing listens there.
const configFile = join(folder, 'config.xml');
writeFileSync(
  configFile,
  `<clickhouse><tcp_port>9000</tcp_port><remote_servers><one_shard><shard>
    <replica><host>localhost</host><port>9000</port></replica>
  </shard></one_shard></remote_servers></clickhouse>`,
);
const connectionArgs = [`config-file=${configFile}`, ...settings].map((each) => `--${each}`);
const connect = () => new Session(join(folder, 'data'), { connectionArgs });
const first = connect();
if (first.query("SELECT min(is_local) FROM system.clusters WHERE cluster = 'one_shard'").trim() !== '1') {
  throw new Error('ClickHouse does not take the test cluster for itself');
}

/** Without a Keeper there are no replicas and no ON CLUSTER. The Distributed tables stay. */
const withoutKeeper = (query) => query.replace(/ON CLUSTER "\w+"/, '').replace('ENGINE = Replicated', 'ENGINE = ');
const NOT_SETTINGS =
  /^(param_.*|query|query_id|database|default_format|wait_end_of_query|insert_quorum|prefer_localhost_replica)$/;

const MOST_SESSIONS = 32;
const sessions = new Map();

/** A session for each database and set of settings. */
function sessionFor(parameters) {
  const settings = [...parameters].filter(([name]) => !NOT_SETTINGS.test(name));
  const setUp = [
    `USE "${parameters.get('database') ?? 'default'}"`,
    ...settings.map(([name, value]) => `SET ${name} = '${value}'`),
  ].join(';');
  const session = sessions.get(setUp) ?? connect();
  if (!sessions.delete(setUp)) {
    try {
      session.query(setUp);
    } catch (error) {
      session.close();
      throw error;
    }
  }
  sessions.set(setUp, session);
  if (sessions.size > MOST_SESSIONS) {
    const [[key, oldest]] = sessions;
    sessions.delete(key);
    oldest.close();
  }
  return session;
}

async function execute(parameters, body) {
  const { connection } = sessionFor(parameters);
  if (parameters.has('query')) {
    const file = join(folder, 'insert.bin');
    writeFileSync(file, body);
    const insert = parameters.get('query').replace(/SETTINGS |FORMAT /, `FROM INFILE '${file}' $&`);
    await native.QueryAsyncConnection(connection, insert, 'TSV');
    return '';
  }
  const bound = [...parameters].filter(([name]) => name.startsWith('param_'));
  // A server's http_max_field_value_size.
  if (bound.some(([, value]) => value.length > 128 * 1024)) throw new Error('Field value too long');
  const values = Object.fromEntries(bound.map(([name, value]) => [name.slice('param_'.length), value]));
  const format = parameters.get('default_format') ?? 'TSV';
  return (await native.QueryAsyncConnection(connection, withoutKeeper(body.toString()), format, values)).bytes;
}

/** chdb binds parameters for one statement at a time. */
let turn = Promise.resolve();

const server = createServer({ maxHeaderSize: 2 ** 20, keepAliveTimeout: 30_000 }, async (request, response) => {
  try {
    const body = Buffer.concat(await request.toArray());
    if (request.headers.authorization !== authorization) {
      throw new Error('Code: 516. DB::Exception: tester: Authentication failed. (AUTHENTICATION_FAILED)');
    }
    const done = turn.then(() => execute(new URL(request.url, 'http://localhost').searchParams, body));
    turn = done.catch(() => {});
    response.end(await done);
  } catch (error) {
    if (process.env.TEST_CLICKHOUSE_LOG) console.error(error.message);
    response.writeHead(500).end(error.message);
  }
});
server.listen(0, '127.0.0.1', () => console.log(`http://tester:${password}@127.0.0.1:${server.address().port}`));

process.stdin.resume().on('end', () => process.kill(process.pid, 'SIGKILL'));
