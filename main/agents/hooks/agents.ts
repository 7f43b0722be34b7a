import { CodemuxError } from '../../../protocol/errors';
import { asTitle } from '../../../protocol/text';
import { DEFINITIONS, definitionOf } from '../definitions';
import { Manifests } from '../manifests';
import { portableCommand } from '../shared/install/command';
import type { HookedAgent } from '../shared/install/types';

/** The agent with this name or alias; without one, all that have an installer. */
export function agentsNamed(name?: string, manifests = new Manifests()): HookedAgent[] {
  const agents = [...DEFINITIONS].flatMap(([kind, { installer, skillFolder }]) => {
    if (!installer) return [];
    const { label = installer.paneless?.label ?? kind, command = kind, tested_version } = manifests.find(kind) ?? {};
    return { ...installer, name: kind, label, command, skillFolder, testedVersion: tested_version };
  });
  if (name === undefined) return agents;
  const kind = manifests.find(name)?.agent;
  const agent = agents.find((known) => known.name === (kind ?? name));
  if (agent) return [agent];
  const remedy = kind
    ? `\`codemux hooks print ${kind}\` gives the command to register by hand`
    : `choose from: ${agents.map((known) => known.name).join(', ')}`;
  throw new CodemuxError('invalid_request', `there is no installer for "${asTitle(name)}"; ${remedy}`);
}

/** The command to register by hand, for a kind that has a manifest and no installer. */
export function manualCommand(name: string, manifests: Manifests): string | null {
  const kind = manifests.find(name)?.agent;
  return kind === undefined || definitionOf(kind)?.installer ? null : portableCommand(kind);
}
