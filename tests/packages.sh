#!/usr/bin/env bash
# Unpacks each archive and Debian package in a folder, checks its size, and runs the tools from it on fixtures/shop.
set -euo pipefail
shopt -s nullglob

MAX_PACKED_BYTES=30000000
MAX_TOOL_BYTES=120000000

checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
fail() { echo "packages: $*" >&2; exit 1; }

packages=("$1"/*.tar.xz "$1"/*.deb)
[ "${#packages[@]}" -gt 0 ] || fail "there are none in $1; run make packages"
for package in "${packages[@]}"; do
  place=$(mktemp -d "$scratch/XXXXXX")
  case $package in
    *.deb) dpkg-deb --extract "$package" "$place"; tools=$place/usr/bin ;;
    *) tar -xf "$package" -C "$place" --strip-components 1; tools=$place ;;
  esac
  packed=$(wc -c <"$package") unpacked=$(cat "$tools"/cx* | wc -c)
  ((packed < MAX_PACKED_BYTES && unpacked < MAX_TOOL_BYTES)) || fail "$package has $packed bytes, its tools $unpacked"
  [ -n "$(find "$place" -name 'cx-gather.1*')" ] || fail "$package has no manuals"

  cp -R "$checkout/fixtures/shop" "$place/shop"
  (
    cd "$place/shop"
    export PATH=$tools:/usr/bin:/bin HOME=$place/home CX_OFFLINE=1
    for source in "$checkout"/bins/*.rs; do "$(basename "$source" .rs)" --version >/dev/null; done
    cx-index
    cx-sem "exponential backoff" | cx-refs | cx-pack --tokens 3000 >"$place/pack"
  )
  grep -q '^## retry/retry.go' "$place/pack" || fail "the pipeline of $package lacks retry/retry.go"
  echo "$(basename "$package"): $packed bytes, its tools $unpacked"
done
