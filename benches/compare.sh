#!/usr/bin/env bash
# Times cx beside ripgrep and ctags on a copy of a folder, and prints the ratios. `make bench` runs it.
#
#   NAME    a typical name            COMMON  one of many methods that share a name
#   QUERY   a question                REGEX   a regex with no literal
#   FILE    a file to edit            LANGS   the languages for ctags
# The names, the file and the language are picked from the code unless they are set.
set -euo pipefail

for tool in rg ctags hyperfine /usr/bin/time python3 cx-index; do
  command -v "$tool" >/dev/null || { echo "bench: $tool is missing; install it" >&2; exit 2; }
done
[ -d "${1:-}" ] || { echo "usage: make bench DIR=FOLDER" >&2; exit 2; }
benches=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'jobs -p | xargs kill 2>/dev/null || true; rm -rf "$scratch"' EXIT
mkdir "$scratch/tree"
tar -C "$1" --exclude=.git --exclude=.cx -cf - . | tar -C "$scratch/tree" -xf -
cd "$scratch/tree"
export CX_INDEX_DIR=$scratch/index CX_FORMAT=json

# The median wall time in milliseconds. Further arguments go to hyperfine.
ms() {
  hyperfine -i --warmup 1 --runs "${RUNS:-10}" --output pipe --export-csv "$scratch/times" -n it "$@" >/dev/null 2>&1
  awk -F, 'NR == 2 { print $4 * 1000 }' "$scratch/times"
}
# A label, a figure, its unit, and what to divide it by, with that one's name. That is 0 if it was too brief to time.
row() { awk -v label="$1" -v it="$2" -v unit="$3" -v base="$4" -v of="$5" \
  'BEGIN { printf "%-44s %8.1f %-5s %s\n", label, it, unit, base ? sprintf("%7.3f x %s", it / base, of) : "" }'; }
# Wall seconds, CPU seconds and megabytes of memory.
cost() {
  /usr/bin/time -o "$scratch/cost" -f '%e %U %S %M' "$@" >/dev/null 2>&1
  awk '{ print $1, $2 + $3, $4 / 1024 }' "$scratch/cost"
}
value() { sed -n "s/.*\"$1\":\"\{0,1\}\([^\",]*\).*/\1/p"; }

read -r wall cpu memory < <(cost cx-index .)
status=$(cx-index --status)
if [ -z "${NAME:-}" ] || [ -z "${COMMON:-}" ]; then
  cx-iface . --kind function,method --area source >"$scratch/functions" 2>/dev/null || true
  value name <"$scratch/functions" | sort | uniq -c | sort -rn >"$scratch/names"
  : "${NAME:=$(awk 'length($2) > 9 && $1 <= 12 && !found++ { print $2 }' "$scratch/names")}"
  : "${COMMON:=$(cx-def --symbol "$(awk 'NR == 1 { print $2 }' "$scratch/names")" --limit 1 2>/dev/null | value symbol)}"
fi
first=$(cx-def "$NAME" --limit 1 2>/dev/null)
: "${FILE:=$(value path <<<"$first")}" "${LANGS:=$(value lang <<<"$first" | sed 's/^cpp$/C++/; s/^csharp$/C#/')}"
: "${QUERY:=retry a failed request after a delay}" "${REGEX:=\\b[A-Z]{3\}[0-9]{4\}\\b}"
export NAME COMMON QUERY REGEX FILE
read -r _ tags _ < <(cost ctags -R "--languages=$LANGS" -f "$scratch/tags" .)
megabytes() { value "$1" <<<"$status" | awk '{ printf "%.3f", $1 / 1e6 }'; }
source_mb=$(megabytes source_bytes)

echo "$(value files <<<"$status") files, $source_mb MB; NAME=$NAME COMMON=$COMMON LANGS=$LANGS"
row "first index" "$cpu" "CPU s" "$tags" "ctags"
row "  cores busy" "$wall" "s" "$(awk -v wall="$wall" -v cpu="$cpu" 'BEGIN { print wall * wall / (cpu + 1e-9) }')" "one core"
row "  memory" "$memory" "MB" "$source_mb" "source"
row "  on disk" "$(megabytes index_bytes)" "MB" "$source_mb" "source"

# The commands are expanded by the shell that hyperfine starts.
scan=$(ms "rg -nw \"\$NAME\" .")
queries=("cx-grep -w \"\$NAME\"" "cx-def \"\$NAME\"" "cx-refs \"\$NAME\"" "cx-sem \"\$QUERY\"")
timed() { row "$1" "$(ms "${@:2}")" ms "$scan" scan; }
row "one scan: rg -nw NAME" "$scan" ms "$scan" scan
for query in "${queries[@]}"; do timed "${query//[\"\$]/}" "$query"; done
timed "cx-refs COMMON" "cx-refs \"\$COMMON\""
row "cx-grep REGEX" "$(ms "cx-grep \"\$REGEX\"")" ms "$(ms "rg -n \"\$REGEX\" .")" "rg REGEX"
timed "cx-sem | cx-refs | cx-pack --tokens 30000" "cx-sem \"\$QUERY\" | cx-refs | cx-pack --tokens 30000"
timed "cx-gather | cx-pack --tokens 30000" "cx-gather \"fix: \$QUERY\" | cx-pack --tokens 30000"
timed "cx-iface . --tokens 6000" "cx-iface . --tokens 6000"
timed "edit a file, then cx-def" "${queries[1]}" --prepare "echo >>\"\$FILE\""
timed "save it by renaming, then cx-def" "${queries[1]}" --prepare "{ cat \"\$FILE\"; echo; } >\"\$FILE.new\"; mv \"\$FILE.new\" \"\$FILE\""

cx-index --watch 2>"$scratch/log" &
until grep -q -e watching -e instead "$scratch/log"; do kill -0 $!; sleep 0.2; done
for query in "${queries[@]}"; do timed "watched: ${query//[\"\$]/}" "$query"; done
row "watched: MCP definition NAME" "$("$benches/mcp_time.py" "$NAME")" ms "$scan" scan
timed "watched: edit a file, then cx-def" "${queries[1]}" --prepare "echo >>\"\$FILE\""
