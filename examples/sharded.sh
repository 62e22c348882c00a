#!/bin/sh
# Render a video in N shards with GNU parallel, and join them. Usage: sharded.sh N OUTPUT [render options]
set -eu
shards=$1 output=$2
shift 2
parts=$(mktemp -d)
trap 'rm -rf "$parts"' EXIT
seq "$shards" | parallel --quote --halt now,fail=1 \
    metaballs render --quiet --jobs 1 --shard "{}/$shards" "$@" "$parts/{}.${output##*.}"
metaballs join "$output" "$parts"/*
