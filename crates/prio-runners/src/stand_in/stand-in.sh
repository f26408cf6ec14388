#!/bin/sh
# Stands in for the program of its name. As prio-stand-in, it does so for its first argument.
# A build may remember its path, so with no run under way it starts the program itself.
prio_folder=${0%/*}
[ "${0##*/}" = prio-stand-in ] || set -- "${0##*/}" "$@"

prio_path=:$PATH:
while [ "$prio_path" != "${prio_path#*":$prio_folder:"}" ]; do
    prio_path=${prio_path%%":$prio_folder:"*}:${prio_path#*":$prio_folder:"}
done
prio_path=${prio_path#:}
PATH=${prio_path%:}

prio_host=${PRIO_HOST-}
prio_guest=${PRIO_GUEST-}
unset PRIO_HOST PRIO_GUEST
if [ -d "$prio_host" ] && [ -x "$prio_guest" ]; then
    exec "$prio_guest" --stand-in "$prio_host" "$@"
fi
exec "$@"
