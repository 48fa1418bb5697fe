#!/usr/bin/env bash
# A static libtenrill installs, moves and links too.
set -euo pipefail
shopt -s inherit_errexit
source "$(dirname "${BASH_SOURCE[0]}")/outside.sh"

scratch=$(make_scratch)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
prefix="$scratch/moved prefix"

"$CMAKE" -S "$CHECKOUT" -B static-build -G Ninja -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG= \
  -DTENRILL_SHARED=OFF -DTENRILL_RUNTIME_LIBRARY="$RUNTIME"
"$CMAKE" --build static-build --target tenrill tenrill_cli tenrill_c --parallel "$jobs"
install_and_move "$scratch/static-build" "$prefix"
rm -rf static-build

check_command "$prefix"
build_consumer "$prefix" alone
# With no libtenrill.so to look beside, a program finds the runtime from its own folder.
cp consumer/build/alone "$prefix/bin"
outside "$prefix/bin/alone" demo "$prefix"
check_pkg_config "$prefix"
