# shellcheck shell=bash
# Turns libtensorflow in a conda environment into a movable folder that shares no library name
# with its host.
#
# The dynamic loader reuses whatever a process has already loaded under a given name. A program
# linked to the system's libcrypto or libsnappy would hand those to TensorFlow, which was built
# against newer ones, and dlopen would fail.

# Prints the environment's libraries that libtensorflow needs, directly or not, and itself.
dependency_closure() {
  local lib=$1 name needed
  local -a queue=(libtensorflow.so.2)
  local -A seen=()
  while ((${#queue[@]})); do
    name=${queue[0]}
    queue=("${queue[@]:1}")
    # A process can hold only one C++ runtime, so that stays the system's, as glibc does.
    case $name in libstdc++.so.* | libgcc_s.so.*) continue ;; esac
    if [[ -v seen[$name] || ! -e $lib/$name ]]; then continue; fi
    seen[$name]=1
    echo "$name"
    needed=$(patchelf --print-needed "$lib/$name")
    if [[ $needed ]]; then mapfile -t -O "${#queue[@]}" queue <<<"$needed"; fi
  done
}

# Custom op libraries link to TensorFlow's own two libraries by name, so those keep theirs.
private_name() {
  case $1 in
    libtensorflow.so.2 | libtensorflow_framework.so.2) echo "$1" ;;
    *) echo "libtenrill_${1#lib}" ;;
  esac
}

# copy_libraries ENVIRONMENT PREFIX
copy_libraries() {
  local from=$1/lib to=$2/lib closure name copy
  local -a renames=()
  closure=$(dependency_closure "$from")
  for name in $closure; do
    copy=$(private_name "$name")
    if [[ $copy != "$name" ]]; then renames+=(--replace-needed "$name" "$copy"); fi
  done

  mkdir -p "$to"
  for name in $closure; do
    copy=$to/$(private_name "$name")
    install -m 644 "$from/$name" "$copy"
    # One kind of change a call: patchelf 0.14 garbles the string table when they are combined.
    if [[ ${copy##*/} != "$name" ]]; then patchelf --set-soname "${copy##*/}" "$copy"; fi
    patchelf "${renames[@]}" "$copy"
    # DT_RPATH, unlike DT_RUNPATH, outranks a LD_LIBRARY_PATH that holds another TensorFlow.
    patchelf --force-rpath --set-rpath "\$ORIGIN" "$copy"
  done
}

# copy_licenses ENVIRONMENT PACKAGE_CACHE PREFIX
# Also writes the list of packages, with the licence that each declares.
copy_licenses() {
  local record package folder license
  mkdir -p "$3/licenses"
  for record in "$1"/conda-meta/*.json; do
    package=$(basename "$record" .json)
    license=$(sed -n 's/^ *"license": "\(.*\)",\?$/\1/p' "$record")
    echo "conda-forge $package: ${license:-no licence declared}" >>"$3/tenrill-runtime.txt"
    folder=$(find "$2" -type d -name "$package" -print -quit)
    # The tool may have taken the package from a cache that the user configured.
    if [[ ! $folder ]]; then
      folder=$(sed -n 's/^ *"extracted_package_dir": "\(.*\)",\?$/\1/p' "$record")
    fi
    if [[ -d $folder/info/licenses ]]; then cp -RL "$folder/info/licenses" "$3/licenses/$package"; fi
  done
}

# keep_cxx_runtime_if_needed ENVIRONMENT PREFIX
# A runtime built for a newer libstdc++ than the system's opens only in a process that started
# with the newer one.
keep_cxx_runtime_if_needed() {
  if [[ $(LC_ALL=C ldd "$2/lib/libtensorflow.so.2" 2>&1) == *"not found"* ]]; then
    mkdir "$2/preload"
    cp -L "$1/lib/libstdc++.so.6" "$1/lib/libgcc_s.so.1" "$2/preload"
  fi
}

# forget_environment ENVIRONMENT DESTINATION
# conda writes its prefix into libraries, and OpenSSL and Kerberos load settings and plug-ins from
# there. Wherever the copy goes, nobody must be able to create that folder.
forget_environment() (
  export LC_ALL=C
  local pattern nowhere
  # shellcheck disable=SC2001 # bash's own replacement has no back-reference before 5.2
  pattern=$(sed 's/[][\.*^$/]/\\&/g' <<<"$1")
  printf -v nowhere '%-*s' "${#1}" /dev/null
  { grep --files-with-matches --null --fixed-strings "$1" "$2"/lib/* || true; } |
    xargs --null --no-run-if-empty sed --in-place "s/$pattern/${nowhere//[ \/]/\\/}/g"
)
