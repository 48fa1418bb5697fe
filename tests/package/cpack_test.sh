#!/usr/bin/env bash
# CPack's packages, installed where the checkout is out of reach, run a model.
#
# usage: cpack_test.sh DEB | TGZ
set -euo pipefail
shopt -s inherit_errexit
source "$(dirname "${BASH_SOURCE[0]}")/outside.sh"

scratch=$(make_scratch)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"$(dirname "$CMAKE")/cpack" --config "$BUILD/CPackConfig.cmake" -G "$1" -B packages

if [[ $1 == TGZ ]]; then
  tar -xf packages/tenrill-[0-9]*.tar.gz
  prefix=$(realpath tenrill-[0-9]*)
  [[ ! -e $prefix/lib/tenrill/runtime ]] || fail "the runtime is not a package of its own"
  tar -xf packages/tenrill-runtime-*.tar.gz
else
  apt-get --simulate install ./packages/*.deb >/dev/null || fail "apt cannot meet the dependencies"
  # A root of its own leaves the system alone, but has none of those dependencies on record.
  mkdir -p root/var/lib/dpkg inert
  ln -s "$(type -P true)" inert/ldconfig # the package's script would run it on the system
  dpkg=(env PATH="$scratch/inert:$PATH" dpkg --root "$scratch/root" --log dpkg.log --force-depends
    --force-not-root --force-bad-path --force-script-chrootless)
  "${dpkg[@]}" --install packages/*.deb
  prefix=$scratch/root/usr
fi
compgen -G "$prefix/lib*/tenrill/runtime/licenses/libtensorflow-*/*" >/dev/null ||
  fail "TensorFlow's licence is missing"
if grep --recursive --files-with-matches --fixed-strings "$CHECKOUT/" "$prefix"; then
  fail "those files name the checkout"
fi
diff --recursive demo/model "$prefix/share/doc/tenrill/examples/demo/model"
check_command "$prefix"
build_consumer "$prefix" alone
outside consumer/build/alone demo "$prefix"
if [[ $1 == DEB ]]; then
  "${dpkg[@]}" --purge tenrill tenrill-runtime
  [[ ! -e $prefix ]] || fail "removing the packages leaves files"
fi
