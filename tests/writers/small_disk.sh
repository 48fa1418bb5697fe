#!/usr/bin/env bash
# Runs a command with a disk of 2 MB at $TENRILL_SMALL_DISK. Exits with 77 if none can be mounted.
set -euo pipefail
TENRILL_SMALL_DISK=$(mktemp -d)
export TENRILL_SMALL_DISK
trap 'rmdir "$TENRILL_SMALL_DISK"' EXIT

# shellcheck disable=SC2016 # the inner shell expands these
mount='mount -t tmpfs -o size=2m small "$TENRILL_SMALL_DISK" && exec "$@"'
for flags in -m -mr; do
  if unshare "$flags" sh -c "$mount" sh true 2>/dev/null; then
    unshare "$flags" sh -c "$mount" sh "$@"
    exit
  fi
done
echo "Mount namespaces are not permitted here." >&2
exit 77
