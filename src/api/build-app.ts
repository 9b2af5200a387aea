import { STATUS_CODES } from 'node:http';
import type { ServerOptions } from 'node:https';
import type { Socket } from 'node:net';
import ajvCompiler from '@fastify/ajv-compiler';
import { type FastifyInstance, type FastifyServerOptions, fastify } from 'fastify';
import { Problem } from '../runtime/problem.ts';
import { explainViolation, replyWithError } from './errors.ts';
import { API_PREFIX, QUESTIONS } from './questions.ts';

/** The largest body of a question. Exports have their own limit. */
const BODY_BYTES = 4 * 1024 * 1024;

/** The address and headers together: room for a filter of 500 values of 1,024 characters. */
const HEAD_BYTES = 640 * 1024;
const LINGER_MS = 2000;

const CLIENT_ERRORS: Readonly<Record<string, [number, string]>> = {
  HPE_HEADER_OVERFLOW: [
    431,
    `the address and headers are over ${HEAD_BYTES / 1024} KiB; filter by fewer values, or by team`,
  ],
  ERR_HTTP_REQUEST_TIMEOUT: [408, 'the request did not arrive in time'],
};

/** For what cannot be read as a request. The client may still be sending, and would miss the reply in a reset. */
function clientErrorHandler({ code = '' }: NodeJS.ErrnoException, socket: Socket): void {
  if (socket.writableEnded) return;
  const [status, message] = CLIENT_ERRORS[code] ?? [400, 'this is not a request of HTTP/1.1'];
  const body = JSON.stringify({ error: 'invalid', message });
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nconnection: close\r\ncontent-type: application/json`;
  socket.end(`${head}\r\ncontent-length: ${body.length}\r\n\r\n${body}`);
  setTimeout(() => socket.destroy(), status === 431 ? LINGER_MS : 0).unref();
}

/** Compiles a route's schema when the route is first used. All at once, they would be half of the start. */
function buildValidator(...settings: Parameters<ReturnType<typeof ajvCompiler>>) {
  const compile = ajvCompiler()(...settings);
  return (route: Parameters<typeof compile>[0]) => {
    let check: ReturnType<typeof compile> | undefined;
    return (data: unknown) => {
      check ??= compile(route);
      return check(data) || { error: check.errors };
    };
  };
}

/** An app with our validation and error replies, and no routes yet. */
export function buildApp({
  https,
  ...options
}: FastifyServerOptions & { https?: ServerOptions | undefined } = {}): FastifyInstance {
  const app = fastify({
    bodyLimit: BODY_BYTES,
    ...(https ? { https: { ...https, maxHeaderSize: HEAD_BYTES } } : { http: { maxHeaderSize: HEAD_BYTES } }),
    clientErrorHandler,
    routerOptions: { ignoreTrailingSlash: true, ignoreDuplicateSlashes: true, maxParamLength: 4096 },
    ajv: {
      customOptions: { removeAdditional: false, verbose: true, allowUnionTypes: true, code: { optimize: false } },
    },
    schemaController: { compilersFactory: { buildValidator: buildValidator as never } },
    schemaErrorFormatter: explainViolation,
    ...options,
  });
  // Answers are serialised where they are made, so their schemas need no compiling here.
  app.setSerializerCompiler(() => (data) => JSON.stringify(data));
  app.setErrorHandler(replyWithError);
  app.setNotFoundHandler(({ method, url }) => {
    const routes = QUESTIONS.map(({ path, body }) => `${body ? 'POST ' : ''}${path}`).join(', ');
    throw new Problem('not_found', `there is no ${method} ${url.split('?')[0]}; under ${API_PREFIX} are ${routes}`);
  });
  return app;
}
