#!/usr/bin/env bash
# Sets up a private, movable libtensorflow in DEPS/libtensorflow-VERSION, unless it is there.
#
# usage: setup-runtime.sh DEPS [2.18.0 | 2.19.1 | 2.15.0]
#   TENRILL_RUNTIME_ARCHIVE  a release archive (file or URL) to use instead of conda-forge
#   TENRILL_RUNTIME_SHA256   the checksum that the archive must have
set -euo pipefail
shopt -s inherit_errexit
scripts=$(dirname "${BASH_SOURCE[0]}")
source "$scripts/lib/common.sh"
source "$scripts/lib/conda.sh"
source "$scripts/lib/private-copy.sh"

(($# == 1 || $# == 2)) || die "usage: setup-runtime.sh DEPS [VERSION]"
version=${2:-2.18.0}
releases=https://storage.googleapis.com/tensorflow
case $version in
  2.18.0)
    build=cpu_h4ff4ae0_52
    release=$releases/versions/2.18.0/libtensorflow-cpu-linux-x86_64.tar.gz
    ;;
  2.19.1) build=cpu_h5de84e6_54 release= ;;
  2.15.0)
    build=cpu_h8d94747_2
    release=$releases/libtensorflow/libtensorflow-cpu-linux-x86_64-2.15.0.tar.gz
    ;;
  *) die "cannot set up libtensorflow $version; the versions are 2.18.0, 2.19.1 and 2.15.0" ;;
esac

copy_headers() {
  local name
  mkdir -p "$staged/include"
  for name in tensorflow tsl xla; do
    if [[ -d $1/include/$name ]]; then cp -RL "$1/include/$name" "$staged/include"; fi
  done
}

from_conda_forge() {
  need patchelf patchelf
  say "installing libtensorflow $version from conda-forge into $prefix (about 550 MB)"
  conda_create "$scratch" "$scratch/env" "libtensorflow=$version=$build"
  say "making a private copy of it and of the libraries it needs"
  copy_libraries "$scratch/env" "$staged"
  forget_environment "$scratch/env" "$staged"
  copy_headers "$scratch/env"
  copy_licenses "$scratch/env" "$scratch/pkgs" "$staged"
  keep_cxx_runtime_if_needed "$scratch/env" "$staged"
}

# Google's build links its dependencies statically, so it is movable and private as it comes.
from_archive() {
  local origin=$1 archive=$1 unpacked=$scratch/unpacked expected=${TENRILL_RUNTIME_SHA256:-} sum name
  say "installing libtensorflow $version from $origin into $prefix"
  if [[ $origin == *://* ]]; then
    need curl curl
    archive=$scratch/archive.tar.gz
    curl --fail --location --silent --show-error --output "$archive" "$origin"
  fi
  [[ -f $archive ]] || die "$archive is not a file"
  sum=$(sha256sum <"$archive" | cut -d ' ' -f 1)
  if [[ ! $expected ]]; then
    say "the archive is NOT verified: its SHA-256 is $sum; set TENRILL_RUNTIME_SHA256 to check it"
  elif [[ $sum != "${expected,,}" ]]; then
    die "the SHA-256 of $origin is $sum; expected $expected"
  fi

  rm -rf "$unpacked"
  mkdir -p "$unpacked" "$staged/lib" "$staged/licenses"
  tar --extract --no-same-owner --file "$archive" --directory "$unpacked"
  for name in libtensorflow.so.2 libtensorflow_framework.so.2; do
    [[ -f $unpacked/lib/$name ]] || die "$origin is not a libtensorflow release: it has no lib/$name"
    install -m 644 "$unpacked/lib/$name" "$staged/lib"
  done
  copy_headers "$unpacked"
  find "$unpacked" -maxdepth 1 -type f -name '*LICENSE*' -exec cp {} "$staged/licenses" \;
  echo "release archive ${origin##*/}: SHA-256 $sum" >"$staged/tenrill-runtime.txt"
}

mkdir -p "$1"
deps=$(realpath "$1")
prefix=$deps/libtensorflow-$version
scratch=$prefix.partial
staged=$scratch/staged

# The prefix appears by one rename, so it is either complete or absent.
if [[ -f $prefix/tenrill-runtime.txt ]]; then exit 0; fi
lock_folder "$deps"
if [[ -f $prefix/tenrill-runtime.txt ]]; then exit 0; fi
rm -rf "$staged" "$prefix"
mkdir -p "$staged"

if [[ ${TENRILL_RUNTIME_ARCHIVE:-} ]]; then
  from_archive "$TENRILL_RUNTIME_ARCHIVE"
elif [[ $(uname -sm) != "Linux x86_64" ]]; then
  die "set-up knows builds for Linux x86_64 only; pass -DTENRILL_RUNTIME_LIBRARY=<your libtensorflow>"
elif find_conda_tool >/dev/null; then
  from_conda_forge
elif [[ $release ]]; then
  say "found no micromamba, mamba or conda; using Google's release archive"
  from_archive "$release"
else
  die "libtensorflow $version comes from conda-forge: install micromamba, mamba or conda"
fi

mv -T "$staged" "$prefix"
rm -rf "$scratch"
if [[ -d $prefix/preload ]]; then
  say "this runtime needs a newer libstdc++ than the system's: start programs with" \
    "LD_PRELOAD=$prefix/preload/libstdc++.so.6"
fi
