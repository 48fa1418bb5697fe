#!/usr/bin/env bash
# Fuzzes the named parsers, or all, for that long each. `make fuzz` builds the fuzzer first.
# What it learns stays in build/fuzz/work, as does an input that fails.
#
# usage: fuzz.sh SECONDS [NAME]...
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/lib/common.sh
[[ ${1-} =~ ^[0-9]+$ ]] || die "usage: fuzz.sh SECONDS [NAME]..."
corpus=$PWD/tests/fuzz/corpus
work=$PWD/build/fuzz/work
export ASAN_OPTIONS=intercept_tls_get_addr=0:quarantine_size_mb=64
export LSAN_OPTIONS=suppressions=$PWD/tests/support/leaks.txt:print_suppressions=0
export UBSAN_OPTIONS=print_stacktrace=1

if (($# != 2)); then
  if (($# > 2)); then printf '%s\n' "${@:2}"; else ls "$corpus"; fi |
    xargs --max-args 1 --max-procs "${JOBS:-$(nproc)}" scripts/fuzz.sh "$1"
  exit
fi

[[ -d $corpus/$2 ]] || die "there is no folder $2 in tests/fuzz/corpus"
mkdir -p "$work/$2" "$work/empty"
cd "$work/empty" # a literal can be a file's name
# Looking for leaks after each input would take most of the time. They are still reported at exit.
../../bin/fuzzer "--target=$2" "-max_total_time=$1" -max_len=16384 -len_control=100 -timeout=20 \
  -rss_limit_mb=3072 -malloc_limit_mb=2048 -detect_leaks=0 -close_fd_mask=3 \
  "-artifact_prefix=$work/$2-" "$work/$2" "$corpus/$2" 2>"$work/$2.log" ||
  die "$2 failed; see build/fuzz/work/$2.log"
say "$2: $(tail -n 1 "$work/$2.log")"
