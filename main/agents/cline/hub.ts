// Keeps a session out of Cline's shared daemon (the hub), which runs every command with the variables of the terminal
// that started it.
import { devNull } from 'node:os';
import path from 'node:path';
import type { AgentVariables } from '../shared/definition';
import manifest from './manifest.json';

/**
 * Cline's terminal interface ignores CLINE_SESSION_BACKEND_MODE, but runs the session itself if it can neither find nor
 * start a hub. Both need the discovery file, so this is a path that cannot exist.
 */
const NO_DISCOVERY_FILE = path.join(devNull, 'no-hub.json');

/** The arguments with which Cline opens no session of its own, and may need the hub. */
const OTHER_COMMANDS = [
  ...manifest.headless_args,
  ...['auth', 'config', 'hook', 'kanban', '--kanban', 'mcp', 'plugin', 'skill', 'update', '--update'],
];

// Cline's launcher gives its own path in CLINE_WRAPPER_PATH. Its install script puts the real program beside it, as
// `.cline`. Where that script was skipped, the launcher runs a second time and finds the program.
const SCRIPT = `#!/bin/sh
unset CLINE_BIN_PATH
is_session() {
  for word do
    case $word in --) break ;; ${OTHER_COMMANDS.join('|')}) return 1 ;; esac
  done
}
if is_session "$@"; then export CLINE_HUB_DISCOVERY_PATH="\${CLINE_HUB_DISCOVERY_PATH-${NO_DISCOVERY_FILE}}"; fi
program=\${CLINE_WRAPPER_PATH%/*}/.cline
[ -x "$program" ] || program=$CLINE_WRAPPER_PATH
exec "$program" "$@"
`;

export const withoutHub: AgentVariables = {
  launchDefaults: { CLINE_HUB_DISCOVERY_PATH: NO_DISCOVERY_FILE },
  wrapper: { variable: 'CLINE_BIN_PATH', script: SCRIPT },
};
