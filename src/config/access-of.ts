import { BlockList, isIP } from 'node:net';
import { hostname } from 'node:os';
import { type Dimension, isOfOrigin, ORIGIN_NAMES, RESOURCE_PREFIX } from '../calls/dimensions.ts';
import { asStored } from '../calls/person.ts';
import { AGGREGATE_DIMENSIONS, type Limits } from '../insights/asking/limits.ts';
import { invalid } from '../runtime/problem.ts';
import type { Config } from './options.ts';

export type SignOn = NonNullable<Config['sign_on']> & {
  /** The dashboard's address, which ends in a slash. */
  readonly site: URL;
  readonly minPeople: number;
};

/** Who may send and who may read. */
export interface Access {
  readonly ingest: readonly { readonly token: string }[];
  readonly read: readonly { readonly token: string; readonly limits?: Limits }[];
  readonly signOn: SignOn | undefined;
  /** The host names under which a door without tokens answers. */
  readonly names: readonly string[];
  /** Whether a door without tokens lets in other accounts than the service's own. */
  readonly isForAnyone: boolean;
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

export const isLoopback = (host: string): boolean =>
  isIP(host) ? LOOPBACK.check(host, isIP(host) === 6 ? 'ipv6' : 'ipv4') : host.toLowerCase() === 'localhost';

/** Whether what is sent to an address would cross the network unencrypted. */
export const isInClear = (url: string): boolean =>
  url.startsWith('http:') && !isLoopback(URL.parse(url)?.hostname.replace(/^\[|\]$/g, '') ?? '');

/** Refuses settings that would leave a door open by mistake. No message holds a token. */
export function accessOf(config: Config): Access {
  const { ingest_token = [], read_token = [], limited_tokens = [], allowed_host = [], host, url } = config;
  const limited = limited_tokens.map((each, index) => ({ token: each.token, limits: limitsOf(each, index, config) }));
  const ingest = [...new Set(ingest_token)].map((token) => ({ token }));
  const read = [...[...new Set(read_token)].map((token) => ({ token })), ...limited];

  const tokens = [...ingest, ...read].map(({ token }) => token);
  if (tokens.some((token) => !/^[!-~]+$/.test(token) || token.includes(','))) {
    throw invalid('a token must be printable ASCII, without spaces or commas; `openssl rand -hex 32` makes one');
  }
  if (new Set(tokens).size < tokens.length) {
    throw invalid('one token is given twice: ingest tokens, read tokens and limited tokens must all differ');
  }
  const missing = [
    ingest.length === 0 && '--ingest-token',
    read.length === 0 && !config.sign_on && '--read-token',
  ].filter(Boolean);
  if (missing.length > 0 && !isLoopback(host) && !config.allow_unauthenticated) {
    throw invalid(`other machines can reach ${host}: give ${missing.join(' and ')}, or --allow-unauthenticated`);
  }

  const own = isLoopback(host) ? [] : [host, hostname()];
  const names = [...allowed_host, ...own, ...(url && URL.canParse(url) ? [new URL(url).hostname] : [])];
  const isForAnyone = config.allow_unauthenticated;
  return {
    ingest,
    read,
    signOn: signOnOf(config),
    isForAnyone,
    names: names.map((name) => name.toLowerCase().replace(/:\d+$/, '')),
  };
}

function limitsOf(token: NonNullable<Config['limited_tokens']>[number], index: number, config: Config): Limits {
  const { name = null, filter = {}, aggregates_only, extra_dimensions = [], min_people = config.min_people } = token;
  const place = `limited_tokens.${index}`;
  const filters = Object.entries(filter).map(([key, values]) => {
    const dimension = key as Dimension;
    if (isOfOrigin(dimension)) return { dimension, values: asStored(dimension, [values].flat()) };
    throw invalid(`${place}.filter cannot have "${key}"; choose from team, ${ORIGIN_NAMES.join(', ')}, resource.<key>`);
  });
  if (filters.length === 0 && !aggregates_only) {
    throw invalid(`${place} limits nothing: give it a filter or aggregates_only, or make it a read_token`);
  }
  const barred = extra_dimensions.find((each) => each !== 'bash_argv0' && !each.startsWith(RESOURCE_PREFIX));
  if (barred)
    throw invalid(`${place}.extra_dimensions cannot have "${barred}"; choose from bash_argv0, resource.<key>`);
  const by = [...AGGREGATE_DIMENSIONS, ...(extra_dimensions as Dimension[])];
  return { name, filters, aggregates: aggregates_only ? { by, minPeople: min_people } : null };
}

function signOnOf({ sign_on, url, min_people }: Config): SignOn | undefined {
  if (!sign_on) return undefined;
  const { issuer, grants, client_secret_env: variable } = sign_on;
  if (!url) throw invalid('sign_on needs `url`: the address at which people open the dashboard');
  for (const [name, address] of Object.entries({ url, 'sign_on.issuer': issuer })) {
    if (!URL.canParse(address) || isInClear(address)) throw invalid(`for sign_on, ${name} must be an https:// address`);
  }
  for (const [index, { sees, team, team_claim }] of grants.entries()) {
    if ((sees === 'team') !== Boolean(team ?? team_claim))
      throw invalid(`sign_on.grants.${index}: "sees: team" needs team or team_claim, and nothing else takes them`);
  }
  const client_secret = variable ? process.env[variable] : sign_on.client_secret;
  if (variable && !client_secret) throw invalid(`sign_on.client_secret_env names ${variable}, which is not set`);
  return { ...sign_on, client_secret, site: new URL(url.replace(/\/*$/, '/')), minPeople: min_people };
}
