export interface ClientChoices {
  /** The base URL of OTLP over HTTP. */
  readonly endpoint: string;
  /** Whether the client sends command text. */
  readonly details?: boolean | undefined;
  readonly token?: string | undefined;
}

/** The variables that point Claude Code at an endpoint. HTTP, because its exporter retries and the gRPC one does not. */
export function clientSettings({ endpoint, details, token }: ClientChoices): Record<string, string> {
  return {
    CLAUDE_CODE_ENABLE_TELEMETRY: '1',
    CLAUDE_CODE_ENHANCED_TELEMETRY_BETA: '1',
    OTEL_TRACES_EXPORTER: 'otlp',
    OTEL_LOGS_EXPORTER: 'otlp',
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/protobuf',
    OTEL_EXPORTER_OTLP_ENDPOINT: endpoint,
    ...(token && { OTEL_EXPORTER_OTLP_HEADERS: `Authorization=Bearer ${token}` }),
    OTEL_METRICS_INCLUDE_REPOSITORY: 'true',
    OTEL_METRICS_INCLUDE_ENTRYPOINT: 'true',
    ...(details && { OTEL_LOG_TOOL_DETAILS: '1' }),
  };
}

/**
 * For managed settings, where each variable that is set overrides a developer's own. The endpoint and protocol also
 * remove those of single signals; the sampler and the session id are what a developer could still turn off.
 */
export const managedSettings = (choices: ClientChoices): Record<string, string> => ({
  ...clientSettings(choices),
  OTEL_TRACES_SAMPLER: 'always_on',
  OTEL_METRICS_INCLUDE_SESSION_ID: 'true',
  OTEL_LOG_TOOL_DETAILS: choices.details ? '1' : '0',
});

/** Beside `env`, the setting that names a program which gives the headers of exports. */
export const HEADERS_HELPER = 'otelHeadersHelper';

export const isTelemetryVariable = (name: string): boolean => /^(OTEL_|CLAUDE_CODE_\w*TELEMETRY)/.test(name);
export const isCredential = (name: string): boolean =>
  name === HEADERS_HELPER || /^OTEL_EXPORTER_OTLP_(\w+_)?HEADERS$/.test(name);
/** Whether it has the client send commands, prompts or other content. */
export const isTextVariable = (name: string): boolean => name.startsWith('OTEL_LOG_');
/** Where telemetry goes, by which protocol, and with which credentials. */
export const isDestinationVariable = (name: string): boolean =>
  isCredential(name) || /^OTEL_EXPORTER_OTLP_(\w+_)?(ENDPOINT|PROTOCOL|CERTIFICATE|CLIENT_KEY)$/.test(name);
export const isEndpointVariable = (name: string): boolean => isDestinationVariable(name) && name.endsWith('_ENDPOINT');
