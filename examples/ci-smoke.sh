#!/bin/sh
# Fail when a scene's pixels have changed, then prove that it still renders. The first run pins the digest.
# Usage: ci-smoke.sh SCENE DIGEST_FILE OUTPUT
set -eu
now=$(metaballs digest --scene "$1")
[ -e "$2" ] || echo "$now" >"$2"
if [ "$now" != "$(cat "$2")" ]; then
    echo "$1 renders differently now. If that is intended, delete $2." >&2
    exit 1
fi
metaballs render --scene "$1" --quiet --json "$3"
