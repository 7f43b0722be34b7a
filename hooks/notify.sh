#!/bin/sh
# notify.sh AGENT [EVENT]: passes the hook event on stdin to the Codemux in whose pane the agent runs.
#
# To never disturb the agent, it prints nothing, reads all of its input, gives up within two seconds and exits 0.
# Codemux keeps this file up to date unless you edit it; `codemux hooks install --force` puts it back.
#
# Any sh can run the first part. Only bash 3.2 or newer reaches the second.
# shellcheck shell=bash

exec >/dev/null 2>&1
set +euf
export LC_ALL=C # Lengths count bytes.

agent=$1
event=$2
# The variables that the agents' adapters read. Codemux fills in the list when it writes this file.
variables="@VARIABLES@"
case $0 in
*/*) folder=${0%/*} ;;
*) folder=. ;;
esac

# A process that was killed leaves its files behind, and anybody may own its port by now. Sets state.
lives() {
  state=
  kill -0 "$pid" || return
  # Linux also tells a zombie, and a later process that was given the same pid.
  read -r stat <"/proc/$pid/stat" || return 0
  # shellcheck disable=SC2086 # The fields that follow the name are letters and numbers.
  set -- ${stat##*) }
  state=$1
  [ "$1" != Z ] && [ "${20}" = "${started:-${20}}" ]
}

# A keeper holds the terminals, and keeps their events while the app is away. This takes the keeper that holds this
# pane, or else any: a shared daemon may have the variables of a pane that has since been closed.
find_keeper() {
  found=
  for file in "$folder"/keepers/*[0-9]; do
    unset format terminals
    { read -r format its_port its_secret pid started && read -r terminals; } <"$file"
    if [ "$format" != 1 ] || ! lives || [ "$state" = T ]; then continue; fi
    found=1 port=$its_port secret=$its_secret
    case " $terminals " in *" $CODEMUX_SESSION_ID "*) break ;; esac
  done
  [ -n "$found" ]
}

find_app() {
  unset format secret port
  read -r format secret pid started <"$folder/secret"
  [ "$format" = 1 ] && lives && { read -r port <"$folder/active-port" || :; }
}

# Sets port and secret, or fails when there is nobody to tell.
# The inherited port only shows that this is a pane: panes outlive the app that gave it to them.
find_codemux() {
  [ -n "$CODEMUX_HOOK_PORT" ] || CODEMUX_SESSION_ID=
  [ -n "$CODEMUX_SESSION_ID" ] || [ -f "$folder/everywhere/$agent" ] || return
  case $agent$event$CODEMUX_SESSION_ID$variables in *[[:cntrl:]]*) return 1 ;; esac
  { [ -n "$CODEMUX_SESSION_ID" ] && find_keeper; } || find_app || return
  case $port in '' | *[!0-9]*) return 1 ;; esac
}

# With the app closed, the command keeps the status of an agent in another terminal.
is_for_the_bus() {
  [ -z "$CODEMUX_SESSION_ID" ] && [ -f "$folder/everywhere/$agent" ] && [ -x "$folder/../bin/codemux" ]
}

tell_the_bus() {
  CODEMUX_HOME=$folder/.. "$folder/../bin/codemux" take-hook -- "$agent" "$PPID" "$event" >/dev/null
}

# printf is built in, so the secret is on no command line. Takes printf's options.
headers() {
  printf "$@" '%s\r\n' \
    "Authorization: Bearer $secret" \
    "Codemux-Session: $CODEMUX_SESSION_ID" \
    "Codemux-Event: $event" \
    "Codemux-Pid: $$" \
    "Codemux-Env: $variables" \
    'Content-Type: application/json' \
    'Connection: close'
}

if [ -z "$BASH_VERSION" ]; then
  # -p keeps out BASH_ENV, SHELLOPTS and exported functions.
  command -v bash && exec bash -p "$0" "$@"
  if find_codemux; then
    curl -q --noproxy '*' --max-time 1 --header @/dev/fd/3 --header Expect: --data-binary @- \
      "http://127.0.0.1:$port/hooks/$agent" 3<<END
$(headers)
END
  elif is_for_the_bus; then
    # Nothing keeps the time here, so the agent is not made to wait.
    body=$(cat)
    printf %s "$body" | tell_the_bus &
  fi
  cat || while read -r _; do :; done
  exit 0
fi

# As macOS's sh, bash starts without process substitution.
set +o posix

case $OSTYPE in msys* | cygwin*)
  # Git Bash numbers processes its own way, so it cannot tell whether the app lives.
  if [ -n "$CODEMUX_SESSION_ID" ] || [ -f "$folder/everywhere/$agent" ]; then
    powershell.exe -NoProfile -ExecutionPolicy Bypass -File "$folder/notify.ps1" "$@"
  fi
  cat
  exit 0
  ;;
esac

# Sets body. Prints one line, with the pid of the cat that it needed, if any.
read_event() {
  # Most events are short, and not worth starting a program for. Before 4.1, bash has no -N and fails with 2.
  body=
  read -r -N 16384 body
  if [ $? = 1 ]; then
    echo
  else
    exec 3< <(exec cat)
    echo $!
    body+=$(</dev/fd/3)
  fi
}

# Returns once Codemux has replied, which keeps an agent's events in order.
post() {
  headers -v fields
  printf -v head 'POST /hooks/%s HTTP/1.1\r\nHost: 127.0.0.1:%s\r\n%sContent-Length: %s\r\n\r\n' \
    "$agent" "$port" "$fields" "${#body}"
  {
    # As one argument, or each line would be written by itself, and wake the app.
    printf %s "$head$body"
    read -r
  } <>"/dev/tcp/127.0.0.1/$port" >&0
}

# Reading, connecting and writing can all block, so a child does them while this shell keeps the time:
# a second for the event to begin, and a second for the rest.
exec 4< <(
  read_event
  if find_codemux; then
    post
  elif is_for_the_bus; then
    printf %s "$body" | tell_the_bus
  fi
  echo
)
sender=$!
reader=
{ read -r -t 1 reader && read -r -t 1; } <&4 || kill -KILL "$sender" ${reader:+"$reader"}
wait "$sender"
exit 0
