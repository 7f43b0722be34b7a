// Turns "a shell", "this command" or "this agent" into a process to start.

import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { CodemuxError } from '../../protocol/errors';
import type { Params } from '../../protocol/methods';
import { shellQuote } from '../../protocol/text';
import type { InstalledAgent } from '../../protocol/view';
import { definitionOf } from '../agents/definitions';
import { isHeadless, type Manifest, type Manifests } from '../agents/manifests';
import { willAskForTrust } from '../agents/shared/adapter';
import { writeAtomically } from '../system/files';
import { ensurePrivateFolder, type HomePaths } from '../system/home';
import type { SettingsFile } from '../system/settings/settings-file';
import { platform } from '../terminals/platform';
import type { Launch, Size } from '../terminals/types';
import { defaultShell, findExecutable, findProgram, paneEnvironment, shellCommand } from './environment';
import { writeWrappers } from './environment/wrappers';
import type { PaneContent } from './record';
import { AgentShell, type ShellLaunch } from './shell/agent-shell';

export interface LaunchRequest {
  /** The program and its arguments. Without it, the user's shell is started. */
  command?: string[];
  cwd: string;
  env?: Record<string, string>;
  size?: Size;
  /** The first prompt of a chat, or the one that ends an agent's `command`. */
  prompt?: string;
  /** Runs an agent's program even if the shell has a function or an alias of its name. */
  skipsFunctions?: boolean;
  /** The shell at whose prompt an agent runs, in place of the pane's usual one. With null, it runs at no prompt. */
  shell?: string | null;
}

export interface PromptToType {
  agent: string;
  text: string;
}

type CreateParams = Pick<Params<'pane.create'>, 'command' | 'agent' | 'chat' | 'prompt'> & {
  /** Arguments for the `agent`, ahead of its prompt. */
  options?: string[];
};
type PaneIds = { id: string; terminalId: string; workspaceId: string };

interface Parts {
  paths: HomePaths;
  settings: SettingsFile;
  manifests: Manifests;
  /** The user's login environment. */
  environment: Promise<Record<string, string>>;
  /** Resolves once the agents' hooks are in place. */
  hooked: Promise<unknown>;
  hookPort: () => number;
  workspaceVariables(workspaceId: string): Promise<Record<string, string>>;
  browserVariables(pane: PaneIds): Promise<Record<string, string>>;
}

export class Launcher {
  /** Empty until the login shell has answered. */
  loginEnvironment: Record<string, string> = {};
  readonly agentShell: AgentShell;

  constructor(private readonly parts: Parts) {
    this.agentShell = new AgentShell(parts.paths, () => this.shell);
    void this.agentShell.sweep();
    parts.environment.then((env) => {
      this.loginEnvironment = env;
    });
  }

  async agents(): Promise<InstalledAgent[]> {
    const installed = await this.installedCommands();
    return this.parts.manifests.all().map(({ agent, label, command, chat, prompt_args, model, modes }) => ({
      kind: agent,
      label: label ?? agent,
      installed: installed.includes(command ?? agent),
      chat: chat !== undefined,
      first_prompt: prompt_args !== undefined,
      models: model?.names ?? null,
      modes: modes.map(({ id, label, skips_approvals, chat }) => ({ id, label, skips_approvals, chat: !!chat })),
    }));
  }

  /**
   * Checks that the requested command can be started. Call this before the pane is created, so that a mistyped command
   * leaves no dead pane behind.
   */
  async check(request: CreateParams, cwd: string): Promise<{ command: string[] | undefined; content: PaneContent }> {
    const chat = request.chat ? this.chatAgent(request.chat) : null;
    if (chat && (request.command || request.agent)) {
      throw new CodemuxError('invalid_request', 'a chat runs no command; give one or the other');
    }
    const command = request.agent
      ? this.agentCommand(request.agent, request.prompt?.trim(), request.options)
      : request.command;
    const program = chat ? (chat.command ?? chat.agent) : command?.[0];
    const env = paneEnvironment(await this.parts.environment, {}, this.parts.paths.bin);
    if (program === undefined) {
      const { shell } = this.parts.settings.current;
      if (!shell || findExecutable(shell, env)) return { command, content: { kind: 'terminal' } };
      throw new CodemuxError('not_found', `the shell ${shell} is not an executable; change "shell" in the settings`);
    }
    const file = findProgram(program, cwd, env) ?? ((await this.isAgentOfShell(program, cwd, env)) ? program : null);
    if (!file) throw new CodemuxError('not_found', `cannot run "${program}": it is not an executable on your PATH`);
    // Throws for arguments that the platform cannot pass on.
    platform.command(file, command?.slice(1) ?? []);
    return { command, content: chat ? { kind: 'chat', agent: chat.agent } : { kind: 'terminal' } };
  }

  /** The `shell` setting can name any program, also one that exits at once. */
  get hasCustomShell(): boolean {
    return this.parts.settings.current.shell !== '';
  }

  async environmentFor(pane: PaneIds, extra?: Record<string, string>): Promise<Record<string, string>> {
    const { paths, environment, hookPort, workspaceVariables, browserVariables } = this.parts;
    const [base, ofWorkspace] = await Promise.all([environment, workspaceVariables(pane.workspaceId)]);
    const variables = {
      ...writeWrappers(base),
      ...extra,
      ...ofWorkspace,
      ...(await browserVariables(pane)),
      CODEMUX_HOME: paths.home,
      CODEMUX_SESSION_ID: pane.terminalId,
      CODEMUX_PANE_ID: pane.id,
      CODEMUX_WORKSPACE_ID: pane.workspaceId,
      CODEMUX_HOOK_PORT: String(hookPort()),
    };
    return paneEnvironment(base, variables, paths.bin);
  }

  /** Takes the prompt off the command line of an agent that would work on it before the user has trusted the folder. */
  async holdBackPrompt(request: LaunchRequest): Promise<{ request: LaunchRequest; toType: PromptToType | null }> {
    const { command = [], cwd } = request;
    const text = request.prompt?.trim();
    const manifest = text && this.parts.manifests.runBy(command);
    const adapter = manifest ? definitionOf(manifest.agent)?.adapter : undefined;
    if (!text || !manifest || !adapter?.promptsBeforeTrust) return { request, toType: null };
    const words = promptArguments(manifest, text);
    const argv = command.slice(0, command.length - words.length);
    const launch = { argv, cwd, env: await this.parts.environment };
    return isDeepStrictEqual([...argv, ...words], command) && willAskForTrust(adapter, launch)
      ? { request: { ...request, command: argv }, toType: { agent: manifest.agent, text } }
      : { request, toType: null };
  }

  async launch(pane: PaneIds, request: LaunchRequest): Promise<Launch | ShellLaunch> {
    // Installing the hooks waits for the agents to print their versions. A plain shell need not wait for that.
    if (request.command) await this.parts.hooked;
    const env = await this.environmentFor(pane, request.env);
    const { cwd, command = [], skipsFunctions = false } = request;
    const [file, ...args] = command;
    if (!file) return { ...shellCommand(this.shell), cwd, env, shell: true };
    const asGiven = { file, args, cwd, env, shell: false };
    const agent = this.parts.manifests.runBy(command);
    if (!agent || !(findProgram(file, cwd, env) || (await this.isAgentOfShell(file, cwd, env)))) return asGiven;

    const place = { cwd, env: await this.environmentFor(pane) };
    const defaults = isHeadless(agent, command) ? {} : definitionOf(agent.agent)?.variables?.launchDefaults;
    const variables = Object.fromEntries([
      ...Object.entries(defaults ?? {}).filter(([name]) => !(name in env)),
      ...Object.entries(env).filter(([name]) => name in (request.env ?? {})),
    ]);
    // A script may wait for the exit of a pane that runs an agent without its interface.
    if (request.shell !== null && !isHeadless(agent, command)) {
      const launch = this.agentShell.launchAtPrompt({ command, variables, skipsFunctions }, place, request.shell);
      if (launch) return launch;
    }
    const program = await this.agentShell.programFor(file, place, skipsFunctions).catch(() => null);
    return program ? { ...asGiven, file: program.file, env: { ...program.env, ...variables } } : asGiven;
  }

  private get shell(): string {
    return this.parts.settings.current.shell || defaultShell();
  }

  private get agentCommands(): string[] {
    return this.parts.manifests.all().map(({ agent, command }) => command ?? agent);
  }

  private async installedCommands(): Promise<string[]> {
    const env = paneEnvironment(await this.parts.environment, {}, this.parts.paths.bin);
    return this.agentShell.installed(this.agentCommands, env);
  }

  /** Whether this is an agent that the shell has as a function or an alias, or that a hook adds in this folder. */
  private async isAgentOfShell(name: string, cwd: string, env: Record<string, string>): Promise<boolean> {
    return this.agentCommands.includes(name) && this.agentShell.canRun(name, { cwd, env });
  }

  private chatAgent(kind: string): Manifest {
    const { manifests } = this.parts;
    const manifest = manifests.get(kind);
    if (manifest.chat) return manifest;
    const chatAgents = manifests.all().flatMap(({ agent, chat }) => (chat ? agent : []));
    throw new CodemuxError('refused', `${kind} cannot be driven in a chat; use one of ${chatAgents.join(', ')}`);
  }

  private agentCommand(kind: string, prompt: string | undefined, options: string[] = []): string[] {
    const manifest = this.parts.manifests.get(kind);
    const command = manifest.command ?? manifest.agent;
    if (!prompt) return [command, ...options];
    if (!manifest.prompt_args) throw new CodemuxError('refused', `${kind} takes no first prompt; leave it empty`);
    return [command, ...options, ...promptArguments(manifest, prompt)];
  }
}

function promptArguments({ prompt_args = [] }: Manifest, prompt: string): string[] {
  // Even after `--`, an agent may take an argument that begins with @ for the name of a file.
  const text = prompt.startsWith('@') ? ` ${prompt}` : prompt;
  return prompt_args.map((word) => word.replace('{prompt}', () => text));
}

/** Writes the `codemux` command into a folder on every pane's PATH. It uses the app's runtime, so it needs no Node. */
export function writeCommand(binFolder: string, cliScript: string): void {
  ensurePrivateFolder(binFolder);
  const run = [process.execPath, cliScript];
  const script = `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${run.map(shellQuote).join(' ')} "$@"\n`;
  writeAtomically(path.join(binFolder, 'codemux'), script, 0o700);
  if (process.platform !== 'win32') return;
  const batch = ['@echo off', 'setlocal', 'set ELECTRON_RUN_AS_NODE=1', `"${run.join('" "')}" %*`, ''];
  writeAtomically(path.join(binFolder, 'codemux.cmd'), batch.join('\r\n'));
}
