# Claude Code -> Collector (4317, 4318) -> toolscope (dashboard and API on 8080). See docs/team.md.
name: toolscope

services:
  collector:
    image: otel/opentelemetry-collector-contrib:0.165.0
    restart: unless-stopped
    depends_on:
      queue-owner:
        condition: service_completed_successfully
      # Not service_healthy: the queue is there to take telemetry while toolscope cannot.
      toolscope:
        condition: service_started
    environment:
      COLLECTOR_TOKEN: ${COLLECTOR_TOKEN:?put a random COLLECTOR_TOKEN in .env, as docs/team.md shows}
      TOOLSCOPE_INGEST_TOKEN: ${TOOLSCOPE_INGEST_TOKEN:?put a random TOOLSCOPE_INGEST_TOKEN in .env, as docs/team.md shows}
      GOMEMLIMIT: 400MiB
    mem_limit: 1g
    ports:
      - "${COLLECTOR_ADDRESS:-127.0.0.1}:4317:4317"
      - "${COLLECTOR_ADDRESS:-127.0.0.1}:4318:4318"
    volumes:
      - ./deploy/collector.yaml:/etc/otelcol-contrib/config.yaml:ro
      - queue:/var/lib/otelcol

  # A new volume belongs to root, and the Collector runs as user 10001 in an image without a shell.
  queue-owner:
    image: busybox:1.37.0
    command: ["chown", "10001:10001", "/queue"]
    network_mode: none
    volumes:
      - queue:/queue

  toolscope:
    build: .
    restart: unless-stopped
    depends_on:
      clickhouse:
        condition: service_healthy
        required: false
    environment: &toolscope-environment
      # Only the Collector holds this token, so the published port takes no OTLP from anyone else.
      TOOLSCOPE_INGEST_TOKEN: ${TOOLSCOPE_INGEST_TOKEN:?put a random TOOLSCOPE_INGEST_TOKEN in .env, as docs/team.md shows}
      TOOLSCOPE_READ_TOKEN: ${TOOLSCOPE_READ_TOKEN:?put a random TOOLSCOPE_READ_TOKEN in .env, as docs/team.md shows}
      TOOLSCOPE_CONFIG: /etc/toolscope/toolscope.yaml
      # SQLite, unless .env has a CLICKHOUSE_PASSWORD.
      TOOLSCOPE_STORE: ${CLICKHOUSE_PASSWORD:+clickhouse}
      TOOLSCOPE_CLICKHOUSE_URL: ${CLICKHOUSE_PASSWORD:+http://toolscope:${CLICKHOUSE_PASSWORD}@clickhouse:8123/toolscope}
    ports:
      - "${DASHBOARD_ADDRESS:-127.0.0.1:8080}:4318"
    volumes:
      - ./deploy/toolscope:/etc/toolscope:ro
      - data:/data
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s

  # The profile "clickhouse": a second, stateless toolscope and their database. See docs/scaling.md.
  toolscope-worker:
    profiles: [clickhouse]
    build: .
    restart: unless-stopped
    depends_on:
      clickhouse:
        condition: service_healthy
    environment:
      <<: *toolscope-environment
      TOOLSCOPE_STORE: clickhouse
      TOOLSCOPE_ROLE: worker
    # The Collector's connections go to either process of this name.
    networks:
      default:
        aliases: [toolscope]
    volumes:
      - ./deploy/toolscope:/etc/toolscope:ro
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s

  clickhouse:
    profiles: [clickhouse]
    image: clickhouse/clickhouse-server:26.7
    restart: unless-stopped
    environment:
      CLICKHOUSE_USER: toolscope
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:-}
    healthcheck:
      test: ["CMD", "wget", "-q", "-O", "/dev/null", "http://clickhouse:8123/ping"]
      interval: 5s
      start_period: 60s
    ulimits:
      nofile: 262144
    volumes:
      - clickhouse:/var/lib/clickhouse

volumes:
  clickhouse:
  data:
  queue:
