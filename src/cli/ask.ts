import { Option } from 'commander';
import type { Config } from '../config/options.ts';
import { assertEncrypted, serviceUrl } from '../config/service-url.ts';
import { invalid, PROBLEM_STATUSES, Problem } from '../runtime/problem.ts';
import { fetchByProxy } from '../runtime/proxy.ts';
import { repeated } from './command.ts';

export type Query = Readonly<Record<string, string | readonly string[] | undefined>>;

export interface SelectionFlags {
  from?: string;
  to?: string;
  tz?: string;
  filter?: string[];
  missing?: string[];
}

export const selectionFlags = (): Option[] => [
  new Option('--from <time>', 'Inclusive: ISO 8601, a date, or an age such as 24h or 7d'),
  new Option('--to <time>', 'Exclusive, in the same forms'),
  new Option('--tz <zone>', 'The IANA time zone of dates and buckets (default: UTC)'),
  new Option('--filter <dimension=value>', 'Such as team=payments; may be repeated').argParser(repeated),
  new Option('--missing <dimension>', 'Select where it has no value').argParser(repeated),
];

export function selectionQuery({ from, to, tz, missing, filter = [] }: SelectionFlags): Query {
  const filters = new Map<string, string[]>();
  for (const each of filter) {
    const [, dimension, value] = /^([^=]+)=(.*)$/s.exec(each) ?? [];
    if (dimension === undefined || value === undefined) throw invalid(`--filter "${each}" must be dimension=value`);
    filters.set(dimension, repeated(value, filters.get(dimension)));
  }
  return { ...Object.fromEntries(filters), from, to, tz, missing };
}

/** The `SelectionFlags` that were given, and those in `names`, as the words of a command. */
export const wordsFor = (flags: object, names: readonly string[] = []): string[] =>
  ['from', 'to', 'tz', 'filter', 'missing', ...names].flatMap((name) =>
    [flags[name as never] ?? []].flat().flatMap((value) => [`--${name}`, value]),
  );

export const searchOf = (query: Query) =>
  new URLSearchParams(
    Object.entries(query).flatMap(([name, values]) =>
      [values ?? []].flat().map((value): [string, string] => [name, value]),
    ),
  );

interface Request {
  readonly method: 'GET' | 'POST';
  readonly url: string;
  readonly headers: Record<string, string>;
  readonly body?: string;
}

/** The body of the reply to a route under `/api/v1`, from the service at `url` or else straight from the store. */
export async function ask(config: Config, path: string, query: Query = {}, body?: unknown): Promise<string> {
  const url = `/api/v1${path}?${searchOf(query)}`;
  const request: Request =
    body === undefined
      ? { method: 'GET', url, headers: {} }
      : { method: 'POST', url, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const { status, type, text } = await (config.url ? askService(config, request) : askStore(config, request));
  if (status === 200 && (query.format || type.includes('json'))) return text;
  const { error, message } = type.includes('json') ? JSON.parse(text) : { error: '', message: '' };
  if (status === 401) throw new Problem('unauthenticated', `${config.url} needs a valid --read-token`);
  throw new Problem(
    error in PROBLEM_STATUSES ? error : 'unavailable',
    message || `${config.url} is not toolscope: it answered ${status}`,
  );
}

export const askJson = async <Answer>(...args: Parameters<typeof ask>): Promise<Answer> =>
  JSON.parse(await ask(...args));

async function askService(config: Config, { url, ...request }: Request) {
  const [token] = config.read_token ?? [];
  const headers = { ...request.headers, ...(token && { authorization: `Bearer ${token}` }) };
  const response = await reach(config, url, { ...request, headers });
  return { status: response.status, type: response.headers.get('content-type') ?? '', text: await response.text() };
}

/** The service's reply to a request for a path, whatever its status. */
export async function reach(config: Config, path: string, request: RequestInit): Promise<Response> {
  if (new Headers(request.headers).has('authorization')) assertEncrypted(config, 'the token');
  else if (request.body) assertEncrypted(config, 'your data');
  try {
    return await fetchByProxy(serviceUrl(config) + path, request);
  } catch (error) {
    if (error instanceof Problem) throw error;
    const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    if (code?.startsWith('PROXY_'))
      throw invalid(`the proxy refused ${config.url} (${code}); NO_PROXY names hosts to reach without it`);
    if (/CERT|VERIFY/.test(code ?? '')) {
      throw invalid(`TLS with ${config.url} failed (${code}); NODE_EXTRA_CA_CERTS names an authority of your own`);
    }
    throw new Problem(
      'unavailable',
      `nothing answers at ${config.url} (${code ?? message}): is \`toolscope serve\` running?`,
    );
  }
}

/** Through the same routes, with no port. */
async function askStore(config: Config, request: Request) {
  const [{ answer }, { buildApp }, { addQuestionRoutes }, { withReader }] = await Promise.all([
    import('../api/answer.ts'),
    import('../api/build-app.ts'),
    import('../api/question-routes.ts'),
    import('../service/open-configured.ts'),
  ]);
  return withReader(config, async (store) => {
    const app = buildApp({ logger: { level: 'error', stream: process.stderr } });
    addQuestionRoutes(app, (asked) => answer(store, asked), Date.now);
    const response = await app.inject(request);
    return { status: response.statusCode, type: String(response.headers['content-type']), text: response.body };
  });
}
