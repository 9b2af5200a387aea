# The OpenTelemetry Collector of docker-compose.yml.
extensions:
  bearertokenauth:
    tokens:
      - ${env:COLLECTOR_TOKEN}
  file_storage:
    directory: /var/lib/otelcol
    fsync: true
    # Gives the space back when a backlog has drained.
    compaction:
      on_rebound: true
      directory: /var/lib/otelcol

receivers:
  otlp:
    protocols:
      grpc:
        endpoint: 0.0.0.0:4317
        auth:
          authenticator: bearertokenauth
      http:
        endpoint: 0.0.0.0:4318
        auth:
          authenticator: bearertokenauth

# No `batch` processor: it acknowledges what it holds only in memory. The exporter makes batches behind its queue.
processors:
  memory_limiter:
    check_interval: 1s
    limit_mib: 512
    spike_limit_mib: 128

exporters:
  otlp_http:
    endpoint: http://toolscope:4318
    headers:
      Authorization: Bearer ${env:TOOLSCOPE_INGEST_TOKEN}
    retry_on_failure:
      enabled: true
      # Never give up: toolscope recognises what it already has.
      max_elapsed_time: 0s
    sending_queue:
      enabled: true
      storage: file_storage
      # 4 GiB for each signal. Past that, clients are told to retry.
      sizer: bytes
      queue_size: 4294967296
      num_consumers: 4
      batch:
        flush_timeout: 1s
        sizer: items
        min_size: 1024
        max_size: 2048

service:
  extensions: [bearertokenauth, file_storage]
  pipelines:
    traces:
      receivers: [otlp]
      processors: [memory_limiter]
      exporters: [otlp_http]
    logs:
      receivers: [otlp]
      processors: [memory_limiter]
      exporters: [otlp_http]
    metrics:
      receivers: [otlp]
      processors: [memory_limiter]
      exporters: [otlp_http]
