// The shell commands that are registered as hooks. Codex trusts a hook by its exact text, so any change here makes
// Codex ask again.

/** Marks Codemux's entries, so that every version of Codemux can recognise them. */
export const MARK = 'managed-by-codemux';

/** `:` does nothing and succeeds. */
const SIGNATURE = `|| : ${MARK}`;

interface CommandOptions {
  /** For an agent whose payloads do not name their event. */
  event?: string;
  /** For an agent that expects JSON on stdout: print `{}`, which decides nothing. */
  answers?: boolean;
}

/**
 * The shell command that runs the notifier script. It is the same for every home and machine, so it can be kept with
 * dotfiles or in a repository. If the script is missing, `cat` reads the event, so that the agent sees neither an error
 * nor a broken pipe. The command uses `:=` because Gemini expands `:-` itself, which would paste the path in as shell
 * code.
 */
export function hookCommand(agent: string, { event, answers }: CommandOptions = {}): string {
  const notify = `/bin/sh "\${CODEMUX_HOME:=$HOME/.codemux}/hooks/notify.sh" ${event ? `${agent} ${event}` : agent}`;
  return `{ ${notify} || cat; } >/dev/null 2>&1${answers ? '; echo {}' : ''} ${SIGNATURE}`;
}

const ASKER = '/hooks/ask.sh';

/**
 * The command for the event at which the agent reads a decision from stdout. `seconds` is how long the agent waits for
 * it.
 */
export const askCommand = (agent: string, seconds: number): string =>
  `{ /bin/sh "\${CODEMUX_HOME:=$HOME/.codemux}${ASKER}" ${agent} ${seconds} || cat >/dev/null; } 2>/dev/null ${SIGNATURE}`;

export const hasAskCommand = (settings: string): boolean => new RegExp(`${ASKER}[^\\n]*?${MARK}`).test(settings);

/** Wraps a command in `/bin/sh -c`, for an agent that may run it in the user's own shell, which can be fish or tcsh. */
export const portable = (command: string): string => `/bin/sh -c '${command}'`;

export const portableCommand = (agent: string, options?: CommandOptions): string =>
  portable(hookCommand(agent, options));

/** The command for Windows. It avoids double quotes, which Windows PowerShell drops from its command line. */
export const powerShellCommand = (agent: string): string =>
  [
    "$env:PSExecutionPolicyPreference = 'Bypass'",
    "$folder = if ($env:CODEMUX_HOME) { $env:CODEMUX_HOME } else { $HOME + '/.codemux' }",
    `try { & ($folder + '/hooks/notify.ps1') ${agent} *> $null } catch { $null = [Console]::In.ReadToEnd() }`,
    `exit 0 # ${MARK}`,
  ].join('; ');

const SIGNED = new RegExp(`(\\|\\| :|#) ${MARK}'?$`);

export const isHookCommand = (command: unknown): boolean => typeof command === 'string' && SIGNED.test(command);
