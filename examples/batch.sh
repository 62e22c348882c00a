#!/bin/sh
# One avatar for each line of stdin, seeded by that line. Usage: batch.sh FOLDER [render options] < names.txt
set -eu
folder=$1
shift
tr -d '\r' | while IFS= read -r name || [ -n "$name" ]; do
    [ -n "$name" ] || continue
    file=$(printf %s "$name" | tr / _)
    metaballs render --size 256 --balls 6 --region 0,0,1,1 --seed "$name" "$@" "$folder/$file.${SUFFIX:-png}"
done
