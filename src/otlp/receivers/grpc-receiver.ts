import { createServer, type Server as NetServer, type Socket } from 'node:net';
import { type handleClientStreamingCall, Server, ServerCredentials, status } from '@grpc/grpc-js';
import { LIMITS } from '../limits.ts';
import { SIGNALS, type Signal } from '../records.ts';
import { ANOTHER_ACCOUNT, asRefusal, REFUSALS, Refusal } from '../refusal.ts';
import { takeUpload } from './grpc-upload.ts';
import { successReply } from './replies.ts';
import type { Sink, Slot } from './sink.ts';

const SERVICES: Record<Signal, string> = {
  traces: 'trace.v1.TraceService',
  logs: 'logs.v1.LogsService',
  metrics: 'metrics.v1.MetricsService',
};
const HTTP1_METHOD = /^(POST|GET) /;
const WRONG_PORT = 'This port takes OTLP over gRPC. Send OTLP over HTTP to the HTTP port, 4318 by default.\n';

export interface GrpcReceiver {
  /** Not yet listening. */
  readonly listener: NetServer;
  /** Finishes the calls in flight. */
  close(): Promise<void>;
}

function serverFor(sink: Pick<Sink, 'admit' | 'refused'>, credentials: ServerCredentials) {
  const server = new Server({ 'grpc.enable_channelz': 0 });
  const asIs = (bytes: Buffer) => bytes;
  for (const signal of SIGNALS) {
    const path = `/opentelemetry.proto.collector.${SERVICES[signal]}/Export`;
    // On the wire this is a unary call. As a stream it reaches its handler before the message does.
    server.register(path, exportHandler(sink, signal), asIs, asIs, 'clientStream');
  }
  return { server, injector: server.createConnectionInjector(credentials) };
}

/** Each call on a connection that fails `mayConnect` is refused, with the reason. */
export function grpcReceiver(
  sink: Sink,
  credentials = ServerCredentials.createInsecure(),
  mayConnect = async (_: Socket) => true,
): GrpcReceiver {
  const refuse = () => {
    throw new Refusal('forbidden', ANOTHER_ACCOUNT);
  };
  const open = serverFor(sink, credentials);
  const shut = serverFor({ admit: refuse, refused: (refusal) => sink.refused(refusal) }, credentials);
  const sockets = new Set<Socket>();
  const injected = new WeakSet<Socket>();

  // The first bytes are looked at here, because HTTP/2 would drop a client on the wrong port without a word.
  const listener = createServer(async (socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket)).on('error', () => socket.destroy());
    const silent = setTimeout(() => socket.destroy(), LIMITS.stalledUploadMs).unref();
    const { injector } = (await mayConnect(socket)) ? open : shut;
    socket.once('readable', () => {
      const first: Buffer | null = socket.read();
      if (first && !HTTP1_METHOD.test(first.toString('latin1', 0, 5))) {
        clearTimeout(silent);
        socket.unshift(first);
        injected.add(socket);
        injector.injectConnection(socket);
        return;
      }
      if (first) sink.misdirected('http_to_grpc_port');
      socket
        .resume()
        .end(
          `HTTP/1.1 400 Bad Request\r\nconnection: close\r\ncontent-length: ${WRONG_PORT.length}\r\n\r\n${WRONG_PORT}`,
        );
    });
  });

  return {
    listener,
    async close() {
      // On Node 24, grpc-js calls back before its calls have ended. The listener waits for their connections.
      for (const { server } of [open, shut]) server.tryShutdown(() => {});
      for (const socket of sockets) if (!injected.has(socket)) socket.destroy();
      await new Promise((resolve) => {
        listener.close(resolve);
        setTimeout(resolve, LIMITS.stopMs).unref();
      });
      for (const socket of sockets) socket.destroy();
    },
  };
}

function exportHandler(
  sink: Pick<Sink, 'admit' | 'refused'>,
  signal: Signal,
): handleClientStreamingCall<Buffer, Buffer> {
  return async (call, done) => {
    let slot: Slot | undefined;
    try {
      const read = takeUpload(call);
      slot = sink.admit(call.metadata.get('authorization')[0]?.toString());
      done(null, successReply(signal, 'protobuf', await slot.store(signal, 'protobuf', await read(slot))));
    } catch (error) {
      const refusal = asRefusal(error);
      sink.refused(refusal);
      done({ code: status[REFUSALS[refusal.kind].grpc], details: refusal.message });
    } finally {
      slot?.release();
    }
  };
}
