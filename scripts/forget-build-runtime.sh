#!/usr/bin/env bash
# Blanks the path at which the build found libtensorflow, in the files under a folder. On another
# machine, a package must not load whatever is there. src/capi/search.cpp has the mark.
#
# usage: forget-build-runtime.sh FOLDER
set -euo pipefail
export LC_ALL=C
mark=tenrill-build-runtime=
grep --recursive --files-with-matches --null "$mark" --include 'libtenrill.*' --include tenrill "$1" |
  xargs --null perl -0777 -pi -e "s/(?<=$mark)[^\\0]*/qq(\\0) x length \$&/e"
