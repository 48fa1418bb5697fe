#!/usr/bin/env bash
# Makes NuGet packages of a finished build. Run it through `make dotnet-pack`.
#
# usage: pack-dotnet.sh BUILD_FOLDER OUTPUT_FOLDER (Tenrill | Tenrill.Runtime)...
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
source "$root/scripts/lib/common.sh"
(($# > 2)) || die "usage: pack-dotnet.sh BUILD_FOLDER OUTPUT_FOLDER (Tenrill | Tenrill.Runtime)..."
command -v dotnet >/dev/null || die "install the .NET 10 SDK first"
build=$(realpath "$1")
output=$(realpath -m "$2")
native=$build/dotnet/native

# The libraries that a machine might lack, each made to look for the others beside itself.
gather_native() {
  [[ -e $build/lib/libtenrill.so ]] || die "$build has no shared libtenrill; run make build"
  rm -rf "$native"
  mkdir -p "$native"/{lib,licenses}
  cp -L "$build/lib/libtenrill_c.so" "$native/lib"
  ldd "$build/lib/libtenrill_c.so" | awk '/^\tlib(tenrill|fmt)\./ { print $3 }' |
    xargs --delimiter '\n' cp -L -t "$native/lib"
  strip --strip-unneeded "$native"/lib/*
  # shellcheck disable=SC2016 # the loader expands it
  patchelf --set-rpath '$ORIGIN' "$native"/lib/*
  "$root/scripts/forget-build-runtime.sh" "$native/lib"
  cp "$root/LICENSE" "$native/licenses/tenrill.txt"
  for package in libfmt-dev libprotozero-dev nlohmann-json3-dev; do
    notice=/usr/share/doc/$package/copyright
    if [[ -f $notice ]]; then cp "$notice" "$native/licenses/$package.txt"; fi
  done
}

for project in "${@:3}"; do
  if [[ $project == Tenrill ]]; then
    gather_native
    property=NativeFolder=$native
  else
    runtime=$(cat "$build/package/private-runtime.txt")
    [[ -n $runtime ]] || die "only a runtime that set-up made can be packed"
    property=RuntimeFolder=$runtime
  fi
  dotnet pack "$root/dotnet/$project" --disable-build-servers --output "$output" "-p:$property"
done
