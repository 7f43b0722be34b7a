// Turns "a shell", "this command" or "this agent" into a process to start.

import path from 'node:path';
import { CodemuxError } from '../../protocol/errors';
import { shellQuote } from '../../protocol/text';
import type { InstalledAgent } from '../../protocol/view';
import type { Manifests } from '../agents/manifests';
import type { SettingsFile } from '../settings/settings-file';
import { writeAtomically } from '../system/files';
import { ensurePrivateFolder, type HomePaths } from '../system/home';
import { defaultShell, findExecutable, paneEnvironment, shellCommand } from '../terminals/environment';
import type { Launch, Size } from '../terminals/types';

export interface LaunchRequest {
  /** Without one, the user's shell. */
  command?: string[];
  cwd: string;
  env?: Record<string, string>;
  size?: Size;
}

interface Parts {
  paths: HomePaths;
  settings: SettingsFile;
  manifests: Manifests;
  /** The user's login environment, once it is known and the agents' hooks are in place. */
  environment: Promise<Record<string, string>>;
  hookPort: () => number;
}

export class Launcher {
  /** Empty until the login shell has answered. */
  loginEnvironment: Record<string, string> = {};

  constructor(private readonly parts: Parts) {
    parts.environment.then((env) => {
      this.loginEnvironment = env;
    });
  }

  async agents(): Promise<InstalledAgent[]> {
    const env = await this.parts.environment;
    return this.parts.manifests.all().map(({ agent, label, command }) => ({
      kind: agent,
      label: label ?? agent,
      installed: findExecutable(command ?? agent, env) !== null,
    }));
  }

  /** Checked before the pane is made, so that a typing mistake leaves no dead pane behind. */
  async commandFor(request: { command?: string[]; agent?: string; prompt?: string }, cwd: string) {
    const command = request.agent ? this.agentCommand(request.agent, request.prompt?.trim()) : request.command;
    const program = command?.[0];
    if (program === undefined) return undefined;
    const env = paneEnvironment(await this.parts.environment, {}, this.parts.paths.bin);
    if (findExecutable(/[/\\]/.test(program) ? path.resolve(cwd, program) : program, env)) return command;
    throw new CodemuxError('not_found', `cannot run "${program}": it is not an executable on your PATH`);
  }

  async launch(pane: { id: string; terminalId: string; workspaceId: string }, request: LaunchRequest): Promise<Launch> {
    const { paths, settings, environment, hookPort } = this.parts;
    const base = await environment;
    const variables = {
      ...request.env,
      CODEMUX_HOME: paths.home,
      CODEMUX_SESSION_ID: pane.terminalId,
      CODEMUX_PANE_ID: pane.id,
      CODEMUX_WORKSPACE_ID: pane.workspaceId,
      CODEMUX_HOOK_PORT: String(hookPort()),
    };
    const [file, ...args] = request.command ?? [];
    const program = file ? { file, args } : shellCommand(settings.current.shell || defaultShell());
    return { ...program, cwd: request.cwd, env: paneEnvironment(base, variables, paths.bin), shell: !file };
  }

  private agentCommand(kind: string, prompt: string | undefined): string[] {
    const manifest = this.parts.manifests.find(kind);
    if (!manifest) throw new CodemuxError('not_found', `no agent is called "${kind}"`);
    const command = manifest.command ?? manifest.agent;
    if (!prompt) return [command];
    if (!manifest.prompt_args) throw new CodemuxError('refused', `${kind} takes no first prompt; leave it empty`);
    return [command, ...manifest.prompt_args.map((word) => word.replace('{prompt}', () => prompt))];
  }
}

/** Puts `codemux` where every pane's PATH finds it. It runs on the app's own runtime, so it needs no Node. */
export function writeCommand(binFolder: string, cliScript: string): void {
  ensurePrivateFolder(binFolder);
  const run = [process.execPath, cliScript];
  const script = `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${run.map(shellQuote).join(' ')} "$@"\n`;
  writeAtomically(path.join(binFolder, 'codemux'), script, 0o700);
  if (process.platform !== 'win32') return;
  const batch = ['@echo off', 'setlocal', 'set ELECTRON_RUN_AS_NODE=1', `"${run.join('" "')}" %*`, ''];
  writeAtomically(path.join(binFolder, 'codemux.cmd'), batch.join('\r\n'));
}
