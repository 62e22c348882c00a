#!/bin/sh
# One GIF for each seed from FIRST to LAST. Usage: seed-sweep.sh FIRST LAST FOLDER [render options]
set -eu
first=$1 last=$2 folder=$3
shift 3
for seed in $(seq "$first" "$last"); do
    metaballs render --seed "$seed" --no-clobber "$@" "$folder/seed-$seed.gif"
done
