#!/bin/sh
# Runs a test so that its profiles, and those of the programs that it starts, land in one folder.
if [ -n "$NEXTEST_TEST_NAME" ] && folder=$(mktemp -d "${0%/*}/test-XXXXXXXX"); then
    printf '%s %s' "$NEXTEST_BINARY_ID" "$NEXTEST_TEST_NAME" >"$folder/test"
    export LLVM_PROFILE_FILE="$folder/%m.profraw"
elif [ -z "$NEXTEST_TEST_NAME" ] && [ "$2" = --exact ]; then
    : >"${0%/*}/unnamed"
fi
exec "$@"
