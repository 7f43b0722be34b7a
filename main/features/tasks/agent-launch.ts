// Turns an agent, a model and a permission mode into a terminal's command line, or into a chat's settings.
import { CodemuxError } from '../../../protocol/errors';
import type { AgentChoice } from '../../../protocol/tasks';
import { asTitle } from '../../../protocol/text';
import type { Manifest, Manifests } from '../../agents/manifests';
import type { Choice } from '../../agents/shared/chat/driver';
import { compareVersions, programVersion } from '../../agents/shared/install/version';
import type { Launcher } from '../../panes/launcher';
import type { PaneContent } from '../../panes/record';

export interface AgentLaunch {
  content: PaneContent;
  /** For a terminal. */
  command: string[] | undefined;
  /** For a chat. */
  chatChoice: Choice;
}

const labelOf = ({ label, agent }: Manifest) => label ?? agent;

/** Refuses a mode that the agent does not have, in a terminal or in a `chat`. */
export function modeOf(manifest: Manifest, id: string | undefined, chat: boolean) {
  if (id === undefined) return undefined;
  const modes = manifest.modes.filter((mode) => !chat || mode.chat);
  const found = modes.find((mode) => mode.id === id);
  if (found) return found;
  const agent = `${labelOf(manifest)}${chat ? ' in a chat' : ''}`;
  const message =
    modes.length > 0
      ? `${agent} has no permission mode "${asTitle(id)}"; choose one of ${modes.map((mode) => mode.id).join(', ')}`
      : `${agent} has no option for a permission mode; leave the mode out`;
  throw new CodemuxError('invalid_request', message);
}

/** Asks the agent for its version only if the choice depends on it, since that can take a second. */
async function refuseRemoved(manifest: Manifest, what: string, removedIn: string | undefined, env: NodeJS.ProcessEnv) {
  const version = removedIn && (await programVersion(manifest.command ?? manifest.agent, env));
  if (!removedIn || !version || compareVersions(version, removedIn) < 0) return;
  const cause = `${labelOf(manifest)} ${version} has no option for ${what} in a terminal`;
  throw new CodemuxError('invalid_request', `${cause}; leave it out, or start a chat`);
}

/** Throws if the agent cannot be started in this way. It starts nothing. */
export async function planLaunch(
  { launcher, manifests }: { launcher: Launcher; manifests: Manifests },
  { agent, model, mode: modeId }: AgentChoice,
  { prompt, chat }: { prompt: string; chat: boolean },
  cwd: string,
): Promise<AgentLaunch> {
  const manifest = manifests.get(agent);
  if (chat) {
    const launch = await launcher.check({ chat: agent }, cwd);
    return { ...launch, chatChoice: { model, mode: modeOf(manifest, modeId, true)?.chat } };
  }
  if (prompt && !manifest.prompt_args) {
    const remedy = manifest.chat ? 'start a chat' : 'choose another agent, or start it yourself in a new workspace';
    throw new CodemuxError('refused', `${labelOf(manifest)} cannot be started with a prompt; ${remedy}`);
  }
  if (model && !manifest.model) {
    throw new CodemuxError('invalid_request', `${labelOf(manifest)} has no option for a model; leave the model out`);
  }
  const mode = modeOf(manifest, modeId, false);
  const modelArgs = model ? manifest.model?.args.map((word) => word.replace('{model}', () => model)) : undefined;
  const options = [...(modelArgs ?? []), ...(mode?.args ?? [])];
  const launch = await launcher.check({ agent, prompt, options }, cwd);
  await Promise.all([
    model && refuseRemoved(manifest, 'a model', manifest.model?.removed_in, launcher.loginEnvironment),
    mode && refuseRemoved(manifest, `the mode ${mode.id}`, mode.removed_in, launcher.loginEnvironment),
  ]);
  return { ...launch, chatChoice: {} };
}
