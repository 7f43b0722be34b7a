// Compares the variables that an agent was launched with to those that a new pane gets.
import { DEFINITIONS } from '../../agents/definitions';
import { withoutLeaks } from '../environment/leaks';
import { isWrapper } from '../environment/wrappers';

type Variables = Record<string, string>;

/** A switch such as `DEBUG=1` can hold no secret, whatever its name. */
const SWITCH = /^(0|1|true|false|)$/;

/** Variables that choose programs, folders and languages, and hold no secret. */
const SAFE =
  /^(PATH|LANG|LANGUAGE|LC_[A-Z]+|TZ|HOME|TMPDIR|XDG_(CONFIG|DATA|STATE|CACHE)_HOME|NODE_ENV|JAVA_HOME|VIRTUAL_ENV|CONDA_(PREFIX|DEFAULT_ENV)|NVM_(BIN|INC)|AWS_(PROFILE|REGION|DEFAULT_REGION))$/;

/**
 * Variables that shells, prompt themes and version managers keep for themselves. They differ between any two shells.
 */
const SHELL_INTERNAL =
  /^(PS[1-4]|R?PROMPT\w*|HIST\w+|BASH_FUNC_.*|[FM]PATH|MANPATH|INFOPATH|GPG_TTY|TTY|SSH_(TTY|CLIENT|CONNECTION|AGENT_PID)|LS_?COLORS|LESS\w*|SECURITYSESSIONID|__CF_\w+|SHELL_SESSION_\w+|_?(P9K|POSH|STARSHIP|ATUIN|MCFLY|ZSH)_\w+|DIRENV_\w+|__MISE_\w+|FNM_MULTISHELL_PATH|_VOLTA_\w+|VIRTUAL_ENV_(DISABLE_)?PROMPT|_OLD_VIRTUAL_\w+|CONDA_(SHLVL|PROMPT_MODIFIER))$/;

/** Codemux sets these again at Resume. An agent may have lacked them, as in an older terminal or tmux server. */
const isDefault = (name: string, value: string) =>
  isWrapper(value) ||
  [...DEFINITIONS.values()].some(
    ({ variables }) => ({ ...variables?.defaults, ...variables?.launchDefaults })[name] === value,
  );

const relevant = (env: Variables) =>
  new Map(
    Object.entries(withoutLeaks(env)).filter(([name, value]) => !SHELL_INTERNAL.test(name) && !isDefault(name, value)),
  );

/**
 * Sorts the agent's environment variables by whether Resume can repeat them. `safe` names the agent's own variables
 * that may be stored. Those returned in `changed` and `removed` cannot be repeated.
 */
export function sortVariables(
  launchEnv: Variables,
  paneEnv: Variables,
  safe: string[],
): { repeated: Variables; changed: string[]; removed: string[] } {
  const [launch, pane] = [relevant(launchEnv), relevant(paneEnv)];
  const differing = [...launch].filter(([name, value]) => value !== pane.get(name));
  const canStore = ([name, value]: [string, string]) => safe.includes(name) || SAFE.test(name) || SWITCH.test(value);
  return {
    repeated: Object.fromEntries(differing.filter(canStore)),
    changed: differing.filter((variable) => !canStore(variable)).map(([name]) => name),
    removed: [...pane.keys()].filter((name) => !launch.has(name)),
  };
}
