import { Client, type ClientOptions, credentials, Metadata } from '@grpc/grpc-js';
import { expect } from 'vitest';

const GRPC_SERVICES = { traces: 'trace.v1.Trace', logs: 'logs.v1.Logs', metrics: 'metrics.v1.Metrics' };

export const signalOf = (request) => (request.resourceSpans ? 'traces' : request.resourceLogs ? 'logs' : 'metrics');

/** Speaks to a service through its real ports. */
export function clientOf(httpPort: number, grpcPort: number) {
  const url = `http://127.0.0.1:${httpPort}`;
  const post = (path, body, headers = {}) =>
    fetch(url + path, {
      method: 'POST',
      body,
      duplex: 'half',
      headers: { 'content-type': 'application/json', ...headers },
    });
  const ok = async (response: Response) => {
    const text = await response.text();
    expect(response.status, `${response.url}: ${text.slice(0, 500)}`).toBe(200);
    return JSON.parse(text);
  };
  return {
    url,
    httpPort,
    grpcPort,
    post,
    /** The JSON of a route under /api/v1, which must answer 200. */
    get: (path: string) => fetch(`${url}/api/v1${path}`).then(ok),
    /** The status and message of a refusal under /api/v1. */
    async refusal(path: string) {
      const response = await fetch(`${url}/api/v1${path}`);
      return { status: response.status, message: (await response.json()).message };
    },
    /** Exports OTLP JSON requests in order. Resolves with the last reply. */
    async send(...requests) {
      const replies = [];
      for (const request of requests)
        replies.push(await post(`/v1/${signalOf(request)}`, JSON.stringify(request)).then(ok));
      return replies.at(-1);
    },
    sendProtobuf: (signal, body, headers = {}) =>
      post(`/v1/${signal}`, body, { 'content-type': 'application/x-protobuf', ...headers }),
    /** Resolves with the status code and the reply's bytes. */
    grpc(signal, body: Buffer, options: ClientOptions = {}, metadata = new Metadata()) {
      const client = new Client(`127.0.0.1:${grpcPort}`, credentials.createInsecure(), options);
      const path = `/opentelemetry.proto.collector.${GRPC_SERVICES[signal]}Service/Export`;
      const asIs = (bytes) => bytes;
      return new Promise<{ code: number; reply?: Buffer }>((resolve) =>
        client.makeUnaryRequest(path, asIs, asIs, body, metadata, (error, reply) => {
          client.close();
          resolve({ code: error?.code ?? 0, reply });
        }),
      );
    },
  };
}

/** Where order does not matter, this shares commits. */
export const sendAtOnce = (service, requests) => Promise.all(requests.map((request) => service.send(request)));
