#!/bin/sh
# Prints the path of the Collector that builder.yaml describes. The first time, this builds it, with Go 1.26 or later.
set -eu
manifest=$(cd "$(dirname "$0")" && pwd)/builder.yaml
cache=${XDG_CACHE_HOME:-$HOME/.cache}/toolscope/collector-$(cksum <"$manifest" | cut -d' ' -f1)
if [ ! -x "$cache/otelcol" ]; then
  mkdir -p "$cache"
  (cd "$cache" && CGO_ENABLED=0 go run go.opentelemetry.io/collector/cmd/builder@v0.165.0 --config "$manifest" >&2)
fi
echo "$cache/otelcol"
