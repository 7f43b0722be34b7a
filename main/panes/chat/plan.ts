// Works out the program, arguments, folder and session with which a chat's agent is started.

import type { Manifests } from '../../agents/manifests';
import { isFolder } from '../../system/files';
import type { RunPlan } from '../chat-keepers/wire';
import type { AgentShell } from '../shell/agent-shell';
import type { SavedChat } from './saved-chat';

interface PlanParts {
  terminalId: string;
  agent: string;
  label: string;
  cwd: string;
  manifests: Manifests;
  agentShell: Pick<AgentShell, 'programFor'>;
  environment(): Promise<Record<string, string>>;
}

/** Works out how to start the chat's agent. If it cannot be started, rejects with a sentence for the user. */
export async function planFor(parts: PlanParts, saved: SavedChat, trustFile: string): Promise<RunPlan> {
  const { session, title, chosen, todos } = saved;
  const { terminalId, agent, label, cwd } = parts;
  const manifest = parts.manifests.find(agent);
  if (!manifest?.chat) throw new Error(`No manifest says any more how to chat with ${label}.`);
  if (!isFolder(cwd)) throw new Error(`This chat's folder, ${cwd}, is gone.`);
  const command = manifest.command ?? agent;
  const program = await parts.agentShell.programFor(command, { cwd, env: await parts.environment() });
  if (!program) throw new Error(`${label} is not installed: "${command}" is not on your PATH.`);
  const { protocol, args, dialect = manifest.agent, start_timeout } = manifest.chat;
  const resume = title === null ? null : session;
  return {
    terminalId,
    agent,
    protocol,
    startsWithinMs: start_timeout * 1000,
    label,
    program: program.file,
    args,
    dialect,
    authMethod: manifest.chat.auth_method,
    cwd,
    env: program.env,
    resume,
    todos,
    trustFile,
    ...chosen,
  };
}
