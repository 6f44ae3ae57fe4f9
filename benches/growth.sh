#!/usr/bin/env bash
# Times queries on generated code of one size and of ten times that size. A ratio near 10 is linear growth, and one
# near 100 quadratic. `make bench` runs it.
#
#   SIZE    the smaller size (default 1000)       ONLY    a regex for the shapes to run
#   LIMIT   the seconds after which a query is given up (default 60)
set -euo pipefail

command -v cx-index >/dev/null || { echo "growth: cx-index is missing; install it" >&2; exit 2; }
size=${SIZE:-1000}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CX_OFFLINE=1 CX_FORMAT=json

# Prints a line for each number up to $n, with that number in the place of each `%`.
lines() { seq "$n" | sed "s/.*/${1//%/\&}/"; }
# Writes a file for each number. The name and the text have a `%` for it, and the text `\n` for a line's end.
files() {
  seq "$n" | awk -v name="$1" -v text="$2" \
    '{ path = name; code = text; gsub(/%/, $1, path); gsub(/%/, $1, code); print code > path; close(path) }'
}

definitions() { { echo 'def t(): pass'; lines 'def f%(): t()'; } >a.py; }
fields() { { echo 'class A:'; lines '    x% = 1'; echo 'def f(a: A):'; lines '    a.x%'; } >a.py; }
namesakes() { lines 'class A%:\n    def run(self): pass\ndef f%(a: A%, x%):\n    a.run(); x%.run()' >a.py; }
namesake_files() { files 'm%.py' 'class A:\n    def run(self): pass\ndef f(x):\n    A().run()\n    x.y.run()'; }
static_functions() { files 'm%.c' 'static int f(void);\nint g%(void) { return f(); }\nstatic int f(void) { return 0; }'; }
go_family() {
  echo 'module m' >go.mod
  printf 'package m\ntype S interface{ String() string }\n' >i.go
  files 'm%.go' 'package m\ntype T% struct{}\nfunc (t T%) String() string { return "" }\nfunc f%(s S, t T%) { s.String(); t.String() }'
}
java_family() {
  { echo 'interface S { void run(); }'; lines 'class T% implements S { public void run() { new T%().run(); } }'; } >S.java
}
rust_family() { { echo 'trait S { fn run(self); }'; lines 'struct T%; impl S for T% { fn run(self) { T%.run() } }'; } >lib.rs; }
java_overloads() {
  lines 'class T% {}' >T.java
  { echo 'class A {'; lines 'void f(T% x) {}'; echo '}'; } >A.java
  { echo 'class U {'; lines 'void g%(A a, T% x) { a.f(x); }'; echo '}'; } >U.java
}
csharp_overloads() { { lines 'class T% {}'; echo 'class A {'; lines 'void F(T% x) { F(x); }'; echo '}'; } >A.cs; }
cpp_overloads() { { lines 'struct T% {};'; lines 'void f(T% x);'; lines 'void f(T% x) { f(x); }'; } >a.cpp; }
kotlin_overloads() { { lines 'class T%'; lines 'fun f(x: T%) { f(x) }'; } >a.kt; }
swift_overloads() { { lines 'class T% {}'; lines 'func f(_ x: T%) { f(x) }'; } >a.swift; }
reopened() { files 'm%.rb' 'module App\n  class T%\n    def run; App::T%.new.run; end\n  end\nend'; }
signatures() { { lines 'function f(x: %): void;'; echo 'function f(x) {}'; lines 'f(%)'; } >a.ts; }

# The least wall time of three runs, in seconds.
seconds() {
  local start end status
  for _ in 1 2 3; do
    start=$(date +%s.%N) status=0
    timeout "${LIMIT:-60}" "$@" </dev/null >/dev/null 2>&1 || status=$?
    end=$(date +%s.%N)
    [ "$status" -eq 0 ] || [ "$status" -eq 124 ] || { echo "growth: $* ended with $status" >&2; exit 2; }
    echo "$start $end"
    [ "$status" -eq 0 ] || break
  done | awk 'NR == 1 || $2 - $1 < least { least = $2 - $1 } END { print least }'
}

# A shape, then the queries to time on it.
measure() {
  local shape=$1 query words small large
  shift
  [[ $shape =~ ${ONLY:-.} ]] || return 0
  for n in "$size" $((10 * size)); do
    mkdir "$scratch/$shape-$n"
    (cd "$scratch/$shape-$n" && "$shape" && cx-index . >/dev/null 2>&1)
  done
  for query in "$@"; do
    read -ra words <<<"$query"
    small=$(cd "$scratch/$shape-$size" && seconds "${words[@]}")
    large=$(cd "$scratch/$shape-$((10 * size))" && seconds "${words[@]}")
    awk -v shape="$shape" -v query="$query" -v small="$small" -v large="$large" \
      'BEGIN { printf "%-18s %-36s %8.3f s %8.3f s %6.1f x\n", shape, query, small, large, large / small }'
  done
}

printf '%-18s %-36s %10s %10s %8s\n' shape query "$size" $((10 * size)) ratio
measure definitions 'cx-refs t' 'cx-refs t --depth 2' 'cx-iface a.py' 'cx-grep --limit 0 def'
measure fields 'cx-refs A --members'
measure namesakes 'cx-refs run' 'cx-refs A1.run' 'cx-def run' 'cx-iface a.py'
measure namesake_files 'cx-refs run' 'cx-def run' 'cx-iface . --limit 0' 'cx-grep --limit 0 run'
measure static_functions 'cx-refs f' 'cx-def f'
measure go_family 'cx-refs S.String --family' 'cx-refs S --implementations'
measure java_family 'cx-refs S.run --family' 'cx-refs run' 'cx-refs S --implementations'
measure rust_family 'cx-refs S.run --family'
measure java_overloads 'cx-refs f' 'cx-refs A.java:2:f' 'cx-def f' 'cx-iface A.java'
measure csharp_overloads 'cx-refs F'
measure cpp_overloads 'cx-refs f' 'cx-iface a.cpp'
measure kotlin_overloads 'cx-refs f'
measure swift_overloads 'cx-refs f'
measure reopened 'cx-refs App' 'cx-refs run'
measure signatures 'cx-refs f'
