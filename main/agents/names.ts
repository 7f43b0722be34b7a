// Lists of names, collected from the agents' definitions. The command line needs them at every start, so the build
// evaluates this file and gives the command line only the results. Every export must therefore be plain JSON.
import { DEFINITIONS } from './definitions';
import type { AgentVariables } from './shared/definition';

const variables = (field: Exclude<keyof AgentVariables, 'defaults' | 'launchDefaults' | 'wrapper'>) => [
  ...new Set([...DEFINITIONS.values()].flatMap(({ variables }) => variables?.[field] ?? [])),
];

export const KINDS_WITH_INSTALLER = [...DEFINITIONS].flatMap(([kind, { installer }]) => (installer ? kind : []));

/** The agents that show no dialog of their own while a hook waits for the user's answer. */
export const KINDS_THAT_HIDE_DIALOG = [...DEFINITIONS].flatMap(([kind, { installer }]) =>
  installer?.answering?.hidesDialog ? kind : [],
);

/** Several agents set `AI_AGENT`, by a shared convention. */
export const MARKER_VARIABLES = ['AI_AGENT', ...variables('markers')];

export const NOT_INHERITED_VARIABLES = [...MARKER_VARIABLES, ...variables('notInherited')];

export const DEFAULT_VARIABLES = Object.fromEntries(
  [...DEFINITIONS.values()].flatMap(({ variables }) => Object.entries(variables?.defaults ?? {})),
);

export const SESSION_VARIABLES = variables('session');

export const MCP_SESSION_KEYS = [...DEFINITIONS.values()].flatMap(({ mcpSessionKey }) => mcpSessionKey ?? []);

/** `HERDR_PANE_ID` lets the bus merge an agent's entry with the one that herdr reports for it. */
export const HOOK_VARIABLES = [...variables('sentWithHooks'), 'HERDR_PANE_ID'];
