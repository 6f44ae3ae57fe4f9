#!/usr/bin/env bash
# Publishes a few repositories to the engine in CX_TEST_ENGINE, serves them, and asks some questions of them.
# `make serve-demo` starts that engine.
set -euo pipefail

source=$(cd "$(dirname "$0")/.." && pwd)
folder=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$folder"' EXIT
export CX_ENGINE=$CX_TEST_ENGINE

show() {
  printf '\n$ %s\n' "$1"
  bash -o pipefail -c "$1"
}

cp -R "$source/fixtures/shop" "$folder/shop"
mkdir "$folder/till" "$folder/elsewhere"
module=$(sed -n 's/^module //p' "$folder/shop/go.mod")
printf 'module example.com/till\n\nrequire %s v0.9.0\n' "$module" >"$folder/till/go.mod"
cat >"$folder/till/sell.go" <<END
package till

import "$module/store"

func Sell(stock store.Store, item string) error {
	return stock.Reserve(item, 1)
}
END
(cd "$folder/shop" && cx-publish --name team/shop)
(cd "$folder/till" && cx-publish --name team/till)
cp -R "$source/lib" "$folder/cx"
(cd "$folder/cx" && cx-publish --name tools/cx)

CX_TOKEN=$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')
printf '[[token]]\nsha256 = "%s"\nrepos = ["*"]\n' "$(printf %s "$CX_TOKEN" | sha256sum | cut -c-64)" >"$folder/access.toml"
cx-serve --access "$folder/access.toml" --listen 0 2>"$folder/log" &
until CX_REMOTE=$(grep -so 'http://[0-9.:]*' "$folder/log"); do
  kill -0 $! 2>/dev/null || { cat "$folder/log" >&2; exit 2; }
  sleep 0.2
done
export CX_REMOTE CX_TOKEN

cd "$folder/elsewhere"
show 'cx-refs --remote -p Store.Reserve'
show 'cx-sem --remote -p "retry with backoff" --limit 3'
show 'cx-def --remote Store.Reserve | cx-pack --remote --view symbol'
