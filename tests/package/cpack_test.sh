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
  for package in packages/*.deb; do dpkg-deb --extract "$package" root; done
  prefix=$scratch/root/usr
fi
compgen -G "$prefix/lib*/tenrill/runtime/licenses/libtensorflow-*/*" >/dev/null ||
  fail "TensorFlow's licence is missing"
check_command "$prefix"
build_consumer "$prefix" alone
outside consumer/build/alone demo "$prefix"
[[ $1 == DEB ]] || exit 0

# A real installation, into layers over the system's folders that go away with the namespace.
rm -rf root
# shellcheck disable=SC2016 # the inner shell expands these
layered='for folder in usr etc var; do
    mkdir -p "layers/$folder" "layers/$folder.work"
    mount -t overlay -o "lowerdir=/$folder,upperdir=$PWD/layers/$folder,workdir=$PWD/layers/$folder.work" layer "/$folder"
  done
  exec "$@"'
if ((EUID != 0)) || ! unshare --mount sh -ec "$layered" sh true; then
  echo "There are no overlay mounts here, so the packages were only unpacked." >&2
  exit 0
fi
# shellcheck disable=SC2016
outside PATH=/usr/sbin:/usr/bin:/sbin:/bin CXX="$CXX" unshare --mount sh -ec "$layered" sh sh -ec '
  dpkg --install packages/*.deb
  tenrill --version | grep /usr/lib/tenrill/runtime
  "$CXX" -std=c++20 demo/classify.cpp -o classify $(pkg-config --cflags --libs tenrill)
  ./classify demo/model demo/samples.npz | grep " right, on TensorFlow"
  dpkg --purge tenrill tenrill-runtime
  test ! -e /usr/lib/tenrill'
