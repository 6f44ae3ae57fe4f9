#!/usr/bin/env bash
# Runs one throwaway OpenSearch node on the loopback address, for the tests and the demo. It gets OpenSearch from
# conda-forge the first time.
#
#   engine.sh with COMMAND...              runs COMMAND with the URL of a fresh node in CX_TEST_ENGINE
#   engine.sh run FOLDER PORT [SETTING]... runs in the foreground, with its data in FOLDER; each SETTING is a line of opensearch.yml
#
# CX_OPENSEARCH is the folder of the installation, and CX_OPENSEARCH_HEAP the size of the heap.
set -euo pipefail

version=3.5.0
installed=${CX_OPENSEARCH:-$(cd "$(dirname "$0")/.." && pwd)/target/opensearch}
heap=${CX_OPENSEARCH_HEAP:-512m}

if [ ! -x "$installed/bin/opensearch" ]; then
  command -v micromamba >/dev/null || { echo "install micromamba, to fetch OpenSearch $version" >&2; exit 2; }
  micromamba create -q -y -p "$installed" -c conda-forge "opensearch=$version" >&2
fi
export CX_OPENSEARCH=$installed

if [ "$1" = with ]; then
  folder=$(mktemp -d)
  port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
  "$0" run "$folder" "$port" &
  engine=$!
  trap 'kill -9 $engine 2>/dev/null; wait $engine 2>/dev/null || true; rm -rf "$folder"' EXIT
  export CX_TEST_ENGINE=http://127.0.0.1:$port
  echo "starting OpenSearch at $CX_TEST_ENGINE" >&2
  until curl --noproxy '*' -fso /dev/null "$CX_TEST_ENGINE/_cluster/health"; do
    kill -0 $engine 2>/dev/null || { tail -n 20 "$folder/engine.log" >&2; exit 2; }
    sleep 1
  done
  "${@:2}"
  exit
fi

folder=$2
port=$3
shift 3
mkdir -p "$folder"/{config,data,logs,tmp}
cd "$folder"

# OpenSearch refuses to run as root.
as_user=()
if [ "$(id -u)" = 0 ]; then
  as_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
  if ! "${as_user[@]}" test -x "$installed/bin/opensearch"; then
    cp -R "$installed" installed
    installed=$PWD/installed
  fi
fi

home=$installed/libexec/opensearch
cp "$home/config/log4j2.properties" config/
# The stock options write logs into the installation, and fix the size of the heap.
grep -v -e '^-Xm' -e 'logs/' -e HeapDump "$home/config/jvm.options" >config/jvm.options
printf '%s\n' "path.data: $PWD/data" "path.logs: $PWD/logs" "network.host: 127.0.0.1" "http.port: $port" \
  "cluster.routing.allocation.disk.threshold_enabled: false" "${@:-discovery.type: single-node}" >config/opensearch.yml
# It insists on a folder of plugins, which conda-forge's package lacks.
mkdir -p "$home/plugins"
[ ${#as_user[@]} = 0 ] || chown -R nobody:nogroup config data logs tmp
chmod a+x .

export OPENSEARCH_JAVA_HOME=$installed/lib/jvm OPENSEARCH_PATH_CONF=$PWD/config OPENSEARCH_TMPDIR=$PWD/tmp
export OPENSEARCH_JAVA_OPTS="-Xms$heap -Xmx$heap"
exec "${as_user[@]}" "$home/bin/opensearch" >engine.log 2>&1
