// The shell command that agents are given to run.

/** `:` does nothing and succeeds. Its argument is how every version of Codemux knows its own entries. */
const SIGNATURE = '|| : managed-by-codemux';

/**
 * The same for every home and machine, so it can be kept with dotfiles or in a repository.
 * With the script gone, `cat` takes the event, so that the agent sees neither an error nor a broken pipe.
 */
export const hookCommand = (agent: string): string =>
  `{ /bin/sh "\${CODEMUX_HOME:-$HOME/.codemux}/hooks/notify.sh" ${agent} || cat; } >/dev/null 2>&1 ${SIGNATURE}`;

export const isHookCommand = (command: unknown): boolean => typeof command === 'string' && command.endsWith(SIGNATURE);
