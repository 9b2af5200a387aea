/** Why a whole export is turned away, and what each transport says for it (OTLP specification, "Failures"). */
export const REFUSALS = {
  undecodable: { http: 400, grpc: 'INVALID_ARGUMENT' },
  /** Its client is gone, and reads no reply. */
  interrupted: { http: 400, grpc: 'INVALID_ARGUMENT' },
  forbidden: { http: 403, grpc: 'PERMISSION_DENIED' },
  unauthenticated: { http: 401, grpc: 'UNAUTHENTICATED' },
  too_large: { http: 413, grpc: 'RESOURCE_EXHAUSTED' },
  unsupported: { http: 415, grpc: 'UNIMPLEMENTED' },
  unavailable: { http: 503, grpc: 'UNAVAILABLE' },
} as const;

export class Refusal extends Error {
  readonly kind: keyof typeof REFUSALS;

  constructor(kind: keyof typeof REFUSALS, message: string) {
    super(message);
    this.kind = kind;
  }
}

/** A fault of ours is answered as retryable: clients drop their data on a 500. */
export function asRefusal(error: unknown): Refusal {
  return error instanceof Refusal ? error : new Refusal('unavailable', 'the export could not be stored; retry');
}

export const ANOTHER_ACCOUNT =
  'without tokens, toolscope serves only the account that runs it: start it with tokens, or with --allow-unauthenticated';
