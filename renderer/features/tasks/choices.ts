// What the New task form shows and sends: the user's edits over the last task's choices, limited to what is possible.
import type { Params } from '../../../protocol/methods';
import type { ProjectCommands } from '../../../protocol/project-commands';
import type { AgentChoice, TaskDefaults } from '../../../protocol/tasks';
import type { InstalledAgent } from '../../../protocol/view';

/** Where the task runs: in a worktree of a new or an existing branch, or in the project's folder itself. */
export type Place = 'new' | 'existing' | 'folder';

/** What the user has changed since the last task. The texts that they type are drafts, and are not here. */
export interface Edits {
  /** Empty for a plain shell. */
  agents?: AgentChoice[];
  chat?: boolean;
  place?: Place;
  base?: string;
  existingBranch?: string;
  run?: boolean;
}

export interface Facts {
  defaults: TaskDefaults;
  kinds: InstalledAgent[];
  isRepository: boolean;
}

export interface TickedAgent extends AgentChoice {
  kind: InstalledAgent;
}

export interface Choices {
  agents: TickedAgent[];
  chat: boolean;
  canChat: boolean;
  place: Place;
  places: Place[];
  /** Empty for the default base. */
  base: string;
  existingBranch: string;
  run: boolean;
}

export const modesOf = ({ modes }: InstalledAgent, chat: boolean) => modes.filter((mode) => !chat || mode.chat);

export const runCommandOf = (found: ProjectCommands): string | undefined =>
  found.state === 'accepted' || found.state === 'unaccepted' ? found.commands.run : undefined;

function tickedAgents(edits: Edits, { defaults, kinds }: Facts): TickedAgent[] {
  return kinds.flatMap((kind) => {
    const choice = (edits.agents ?? defaults.agents).find(({ agent }) => agent === kind.kind);
    return choice && kind.installed ? { ...choice, kind } : [];
  });
}

function placesFor(agentCount: number, isRepository: boolean): [Place, ...Place[]] {
  if (!isRepository) return ['folder'];
  // Git checks a branch out in only one folder, and attempts must not share their files.
  return agentCount > 1 ? ['new'] : ['new', 'existing', 'folder'];
}

export function choicesOf(edits: Edits, facts: Facts): Choices {
  const { defaults, isRepository } = facts;
  const ticked = tickedAgents(edits, facts);
  const canChat = ticked.length > 0 && ticked.every(({ kind }) => kind.chat);
  const chat = canChat && (edits.chat ?? defaults.chat);
  const places = placesFor(ticked.length, isRepository);
  const place = edits.place ?? (defaults.in_place || ticked.length === 0 ? 'folder' : 'new');
  return {
    agents: ticked.map(({ agent, kind, model, mode }) => ({
      agent,
      kind,
      model: kind.models ? model : undefined,
      mode: modesOf(kind, chat).find(({ id }) => id === mode)?.id,
    })),
    chat,
    canChat,
    place: places.includes(place) ? place : places[0],
    places,
    base: edits.base ?? '',
    existingBranch: edits.existingBranch ?? '',
    run: edits.run ?? defaults.run,
  };
}

export interface Texts {
  prompt: string;
  path: string;
  /** Empty while the name follows the prompt. The core then picks one that is free. */
  branch: string;
}

/** Throws, with the remedy, if the form lacks something. */
export function requestOf(choices: Choices, { prompt, path, branch }: Texts): Params<'task.start'> {
  const { agents, chat, place, base, existingBranch } = choices;
  if (place === 'folder' && agents.length > 1)
    throw new Error('each agent needs a worktree of its own, and this folder is not in a git repository');
  if (place === 'existing' && !existingBranch) throw new Error('choose the branch to work on');
  if (place === 'new' && !branch && agents.length === 0) throw new Error('name the new branch, or choose This folder');
  if (place === 'new' && !branch && !prompt)
    throw new Error('type a prompt; to start without one, name the branch or choose This folder');
  return {
    ...{ prompt, path, chat },
    agents: agents.map(({ agent, model, mode }) => ({ agent, model, mode })),
    ...(place === 'new' && { branch: branch || undefined, base: base || undefined }),
    ...(place === 'existing' && { branch: existingBranch }),
    ...(place === 'folder' && { in_place: true }),
  };
}
