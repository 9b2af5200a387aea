import { invalid } from './problem.ts';

/** No proxy can reach this machine's own loopback, and a token meant for it must not go to one. */
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Its message never repeats the value, which may hold a password. */
function proxyIn(name: string): string {
  const value = (process.env[name.toLowerCase()] || process.env[name] || '').trim();
  if (value === '') return value;
  const url = URL.parse(value.includes('://') ? value : `http://${value}`);
  if (!url || !/^https?:$/.test(url.protocol)) throw invalid(`${name} must be an http:// or https:// address`);
  return url.href;
}

/**
 * `fetch`, through the proxy that HTTPS_PROXY or HTTP_PROXY names, unless NO_PROXY has the host. It throws a Problem if
 * the variable is not valid. The `cause` of a failure has a `code`, which is `PROXY_` and the status if the proxy refused.
 */
export async function fetchByProxy(url: string, init: RequestInit): Promise<Response> {
  if (LOOPBACK.test(new URL(url).hostname)) return fetch(url, init);
  const proxies = { httpProxy: proxyIn('HTTP_PROXY'), httpsProxy: proxyIn('HTTPS_PROXY') };
  if (!proxies.httpProxy && !proxies.httpsProxy) return fetch(url, init);
  const undici = await import('undici');
  // Most proxies tunnel only to port 443, so plain HTTP is handed to them as it is.
  const dispatcher = new undici.EnvHttpProxyAgent({ ...proxies, proxyTunnel: false });
  try {
    return (await undici.fetch(url, { ...init, dispatcher } as never)) as unknown as Response;
  } catch (error) {
    for (let inner = error; inner instanceof Error; inner = inner.cause) {
      const [, status] = /^Proxy (?:response|Authentication Required) \((\d+)\)/.exec(inner.message) ?? [];
      if (status) throw new TypeError('fetch failed', { cause: { code: `PROXY_${status}` } });
    }
    throw error;
  } finally {
    // This waits for the reply's body to be read.
    dispatcher.close().catch(() => {});
  }
}
