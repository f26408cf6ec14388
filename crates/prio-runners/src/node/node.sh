#!/bin/sh
# Stands in for node, and puts prio's stub back where a script has set NODE_OPTIONS anew.
# Task runners drop the variables that they do not know, so an entry of PATH names the run.
set -f
IFS=:
for folder in $PATH; do
    case $folder in
    *[\"\\]*) continue ;; # Node would misread it.
    "${0%/bin/node}"/run-*) ;;
    *) continue ;;
    esac
    case $NODE_OPTIONS in
    *"${folder##*/}"*) ;;
    *) export NODE_OPTIONS="$NODE_OPTIONS --require \"$folder/../stub.cjs\"" ;;
    esac
    break
done
for folder in $PATH; do
    if [ -f "$folder/node" ] && [ -x "$folder/node" ] && [ ! -f "$folder/../stub.cjs" ]; then
        exec "$folder/node" "$@"
    fi
done
echo "node: not found" >&2
exit 127
