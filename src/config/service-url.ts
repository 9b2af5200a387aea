import { isIPv6 } from 'node:net';
import { hostname } from 'node:os';
import { invalid } from '../runtime/problem.ts';
import { isInClear } from './access-of.ts';
import type { Config } from './options.ts';

/** The address at which clients reach the HTTP port. */
export function serviceUrl({ url, host, http_port, tls_cert }: Config): string {
  if (url) return url.replace(/\/+$/, '');
  const name = host === '0.0.0.0' || host === '::' ? hostname() : isIPv6(host) ? `[${host}]` : host;
  return `${tls_cert ? 'https' : 'http'}://${name}:${http_port}`;
}

/** Call this before a token or command text is sent to the service. */
export function assertEncrypted(config: Config, what: string): void {
  const url = serviceUrl(config);
  if (config.allow_http || !isInClear(url)) return;
  throw invalid(`${what} would cross the network to ${url} in clear: use an https:// address, or give --allow-http`);
}
