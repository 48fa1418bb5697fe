#!/usr/bin/env bash
# An outside project fetches tenrill from a local git URL, and gets a runtime of its own with it.
# It builds with clang, so that a shared library from that compiler is tested too.
set -euo pipefail
shopt -s inherit_errexit
source "$(dirname "${BASH_SOURCE[0]}")/outside.sh"

scratch=$(make_scratch)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# A repository of the files as they are now, so that uncommitted changes are tested too.
mkdir repository
cp -R "$CHECKOUT"/{CMakeLists.txt,LICENSE,cmake,include,packaging,scripts,src} repository
git -C repository init --quiet --initial-branch main
git -C repository add .
git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgSign=false \
  commit --quiet --message snapshot

"$CMAKE" -S fetch_content -B "the build" -G Ninja -DTENRILL_URL="file://$scratch/repository" \
  -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 -DTENRILL_WERROR=ON
"$CMAKE" --build "the build" --parallel "$jobs"
outside "the build/alone" demo "$scratch/the build"

# The program ships with tenrill and that runtime.
"$CMAKE" "the build" -DTENRILL_INSTALL=ON
"$CMAKE" --build "the build" --parallel "$jobs"
install_and_move "$scratch/the build" "$scratch/shipped"
rm -rf "the build" repository
outside shipped/bin/alone demo "$scratch/shipped"
