import { CodemuxError } from '../../../protocol/errors';
import { asTitle } from '../../../protocol/text';
import { claude } from '../claude/installer';
import { codex } from '../codex/installer';
import { copilot } from '../copilot/installer';
import { cursor } from '../cursor/installer';
import { gemini } from '../gemini/installer';
import { hermes } from '../hermes/installer';
import { Manifests } from '../manifests';
import { muse } from '../muse/installer';
import { openclaw } from '../openclaw/installer';
import { kilo, opencode } from '../opencode/installer';
import { pi } from '../pi/installer';
import { portableCommand } from '../shared/install/command';
import type { HookedAgent } from '../shared/install/types';

const INSTALLERS = { claude, codex, gemini, opencode, pi, copilot, cursor, kilo, muse, hermes, openclaw };

/** The agent with this name or alias; without one, all that have an installer. */
export function agentsNamed(name?: string, manifests = new Manifests()): HookedAgent[] {
  const agents = Object.entries(INSTALLERS).map(([kind, installer]) => {
    const { label = installer.paneless?.label ?? kind, command = kind } = manifests.find(kind) ?? {};
    return { ...installer, name: kind, label, command };
  });
  if (name === undefined) return agents;
  const kind = manifests.find(name)?.agent;
  const agent = agents.find((known) => known.name === (kind ?? name));
  if (agent) return [agent];
  const remedy = kind
    ? `\`codemux hooks print ${kind}\` gives the command to register by hand`
    : `choose from: ${Object.keys(INSTALLERS).join(', ')}`;
  throw new CodemuxError('invalid_request', `there is no installer for "${asTitle(name)}"; ${remedy}`);
}

/** The command to register by hand, for a kind that has a manifest and no installer. */
export function manualCommand(name: string, manifests: Manifests): string | null {
  const kind = manifests.find(name)?.agent;
  return kind === undefined || Object.hasOwn(INSTALLERS, kind) ? null : portableCommand(kind);
}
