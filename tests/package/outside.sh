# shellcheck shell=bash
# What a user's machine is like: no checkout, no build folder, no environment variables.
# ctest sets CHECKOUT, BUILD, RUNTIME (the build's libtensorflow), CMAKE, CXX and PYTHON.

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

fail() {
  echo "$*" >&2
  exit 1
}

# Prints a new folder that holds the outside projects and the demo's files.
make_scratch() {
  local folder
  folder=$(mktemp -d -t tenrill-package.XXXXXX)
  cp -R "$CHECKOUT"/tests/package/{consumer,fetch_content,console} "$CHECKOUT"/examples/{demo,c} "$folder"
  realpath "$folder"
}

# outside COMMAND...: runs it with an empty environment, and with empty folders mounted over
# everything that the build made or used.
outside() {
  local flags
  # shellcheck disable=SC2016 # the inner shell expands these
  local hide='for folder in "$1" "$2" "$3"; do
      if [ -d "$folder" ]; then mount -t tmpfs hidden "$folder"; fi
    done
    shift 3
    exec env -i "$@"'
  for flags in --mount "--mount --map-root-user"; do
    # shellcheck disable=SC2206 # one or two flags
    local -a hidden=(unshare $flags sh -ec "$hide" sh "$CHECKOUT" "$BUILD" "$(dirname "$RUNTIME")")
    if "${hidden[@]}" true 2>/dev/null; then
      "${hidden[@]}" "$@"
      return
    fi
  done
  echo "Mount namespaces are not permitted here, so the checkout stays visible." \
    "The checks on paths still show that it is not used." >&2
  env -i "$@"
}

# install_and_move BUILD_FOLDER PREFIX
install_and_move() {
  "$CMAKE" --install "$1" --prefix "$2.first" >/dev/null
  mv "$2.first" "$2"
  if grep -rIlF -e "$CHECKOUT" -e "$1" -e "$2.first" "$2"; then
    fail "those installed files name the checkout, the build or the first prefix"
  fi
  local dynamic
  dynamic=$(find "$2" -type f \( -name '*.so*' -o -path '*/bin/*' \) -exec readelf --dynamic {} +)
  if grep -E 'R(UN)?PATH.*[[:]/' <<<"$dynamic"; then fail "an installed rpath is absolute"; fi
}

# build_consumer PREFIX TARGET, in the scratch folder.
build_consumer() {
  outside PATH="$PATH" "$CMAKE" -S consumer -B consumer/build -G Ninja \
    -DCMAKE_PREFIX_PATH="$1" -DCMAKE_CXX_COMPILER="$CXX"
  outside PATH="$PATH" "$CMAKE" --build consumer/build --target "$2" --parallel "$jobs"
}

# check_pkg_config PREFIX, in the scratch folder.
check_pkg_config() {
  local flags
  flags=$(PKG_CONFIG_PATH=$(dirname "$1"/lib*/pkgconfig/tenrill.pc) pkg-config --cflags --libs tenrill)
  outside PATH="$PATH" sh -c "$CXX -std=c++20 demo/classify.cpp -o classify $flags"
  mv classify "$1/bin"
  [[ $(outside "$1/bin/classify" demo/model demo/samples.npz) == *"ankle boot"* ]] ||
    fail "the program from pkg-config's flags names no class"
}

# check_command PREFIX, in the scratch folder.
check_command() {
  [[ $(outside "$1/bin/tenrill" --version) == *"$1/"* ]] || fail "--version names another runtime"
  [[ $(outside "$1/bin/tenrill" inspect demo/model) == *probabilities* ]] ||
    fail "inspect does not list the output"
  "$PYTHON" -c 'import numpy as np; np.save("image.npy", np.load("demo/samples.npz")["image"])'
  outside "$1/bin/tenrill" run demo/model --input image=image.npy --output out.npz
  "$PYTHON" -c 'import numpy as np
np.testing.assert_allclose(
    np.load("out.npz")["probabilities"], np.load("demo/samples.npz")["expected"], atol=1e-5)'
}
