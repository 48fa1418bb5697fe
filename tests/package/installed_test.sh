#!/usr/bin/env bash
# The steps of the installed package's test, which share one scratch folder.
#
# usage: installed_test.sh install | command | c | build | run PROGRAM | remove
set -euo pipefail
shopt -s inherit_errexit
source "$(dirname "${BASH_SOURCE[0]}")/outside.sh"

link=$BUILD/tests/package/scratch

remove_scratch() {
  if [[ -L $link ]]; then rm -rf "$(readlink "$link")" "$link"; fi
}

case $1 in
  remove)
    remove_scratch
    exit
    ;;
  install)
    remove_scratch # left by an interrupted run
    ln -s "$(make_scratch)" "$link"
    ;;
esac

cd -P "$link"
prefix="$PWD/moved prefix"
case $1 in
  install) install_and_move "$BUILD" "$prefix" ;;
  command) check_command "$prefix" ;;
  c)
    flags=$(PKG_CONFIG_PATH=$(dirname "$prefix"/lib*/pkgconfig/tenrill-c.pc) pkg-config --cflags --libs tenrill-c)
    outside PATH="$PATH" sh -c "cc -std=c99 -pedantic -Wall -Werror c/classify.c -o c/classify $flags"
    answer=$("$PYTHON" -c 'import numpy as np; print(np.load("demo/samples.npz")["expected"][0].argmax())')
    [[ $(outside c/classify demo/model demo/samples.npz) == "class $answer,"* ]] || fail "the class is wrong"
    check_pkg_config "$prefix"
    ;;
  build) build_consumer "$prefix" all ;;
  run) outside "consumer/build/$2" demo "$prefix" ;;
  *) fail "there is no step $1" ;;
esac
