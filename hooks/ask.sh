#!/bin/sh
# ask.sh AGENT SECONDS: passes on the request on stdin as notify.sh does, then waits for the user's answer in Codemux.
#
# It prints the user's decision or nothing, and exits 0. With nothing, the agent's own prompt applies.
# Codemux keeps this file up to date unless you edit it; `codemux hooks install --force` puts it back.

exec 2>/dev/null
set +eu

folder=${0%/*}
request=$(cat)
printf %s "$request" | /bin/sh "$folder/notify.sh" "$1" >/dev/null

[ -n "$CODEMUX_SESSION_ID" ] || [ -f "$folder/everywhere/$1" ] || exit 0
# While the app is away, the request waits for its return only if a keeper still holds the terminals.
has_keeper() { [ -e "$1" ]; }
[ -f "$folder/active-port" ] || has_keeper "$folder"/../run/keeper-* || exit 0

decision=$(printf %s "$request" | CODEMUX_HOME=$folder/.. "$folder/../bin/codemux" take-request "$1" "$2") || exit 0
case $decision in '{"'*'}') printf '%s\n' "$decision" ;; esac
exit 0
