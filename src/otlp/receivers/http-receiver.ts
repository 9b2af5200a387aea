import type {} from '@fastify/swagger';
import type { FastifyInstance } from 'fastify';
import { decompressor, tooLarge } from '../compression/decompress.ts';
import { LIMITS } from '../limits.ts';
import { SIGNALS } from '../records.ts';
import { asRefusal, REFUSALS, Refusal } from '../refusal.ts';
import { readUpload } from './read-upload.ts';
import { type Encoding, refusalReply, successReply } from './replies.ts';
import type { Sink, Slot } from './sink.ts';

const CONTENT_TYPES: Record<Encoding, string> = { protobuf: 'application/x-protobuf', json: 'application/json' };
const HTTP2_PREFACE = 'PRI * HTTP/2.0';

/** Adds `/v1/traces`, `/v1/logs` and `/v1/metrics` to a Fastify scope of their own. */
export function httpReceiver(scope: FastifyInstance, sink: Sink): void {
  scope.server.prependListener('clientError', (error: Error & { rawPacket?: Buffer }) => {
    if (error.rawPacket?.toString('latin1', 0, HTTP2_PREFACE.length) === HTTP2_PREFACE)
      sink.misdirected('grpc_to_http_port');
  });
  scope.server.on('request', ({ method, url = '' }, response) => {
    if (method !== 'POST' || url.startsWith('/api/')) return;
    response.once('finish', () => response.statusCode === 404 && sink.misdirected('wrong_path'));
  });
  scope.removeAllContentTypeParsers();
  scope.addContentTypeParser('*', (_request, _body, done) => done(null));

  for (const signal of SIGNALS) {
    scope.post(`/v1/${signal}`, { schema: { hide: true } }, async ({ headers, raw }, reply) => {
      const contentType = headers['content-type']?.split(';')[0]?.trim().toLowerCase();
      const encoding = contentType === CONTENT_TYPES.protobuf ? 'protobuf' : 'json';
      // A Collector compares this header exactly. Fastify adds no charset to a Buffer.
      reply.header('content-type', CONTENT_TYPES[encoding]);
      let slot: Slot | undefined;
      try {
        slot = sink.admit(headers.authorization);
        if (contentType !== CONTENT_TYPES[encoding]) {
          throw new Refusal('unsupported', `Content-Type must be ${Object.values(CONTENT_TYPES).join(' or ')}`);
        }
        const decompress = decompressor(headers['content-encoding']?.trim().toLowerCase() || 'identity');
        if (Number(headers['content-length']) > LIMITS.bodyBytes) throw tooLarge();
        const body = await readUpload({ stream: raw, framing: 0, drop: () => raw.destroy() }, slot);
        return successReply(signal, encoding, await slot.store(signal, encoding, () => decompress(body)));
      } catch (error) {
        const refusal = asRefusal(error);
        sink.refused(refusal);
        if (refusal.kind === 'unavailable') reply.header('retry-after', '1');
        if (refusal.kind === 'unauthenticated') reply.header('www-authenticate', 'Bearer');
        // Closing a socket that has unread bytes resets it, and the client would see that in place of this reply.
        if (!raw.complete) reply.header('connection', 'keep-alive');
        reply.code(REFUSALS[refusal.kind].http);
        return refusalReply(encoding, refusal);
      } finally {
        slot?.release();
      }
    });
  }
}
