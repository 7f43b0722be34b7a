// `codemux doctor`: finds what is wrong, and says how to fix it. It changes nothing, and needs no running app.
import { existsSync } from 'node:fs';
import { messageOf } from '../../../protocol/errors';
import type { AgentFacts, Integration } from '../../../protocol/integrations';
import { VERSION } from '../../../protocol/version';
import { agentsNamed } from '../../agents/hooks';
import { Manifests } from '../../agents/manifests';
import { installedBrowser } from '../../browser/executable';
import { defaultShell, findExecutable, loginEnvironment } from '../../panes/environment';
import { withoutLeaks } from '../../panes/environment/leaks';
import type { HomePaths } from '../../system/home';
import { checkApp, checkPanes, compareEnvironments } from './app-checks';
import { type Check, type Finding, fault, note, ok } from './check';
import { factsOf } from './facts';
import { faultFrom } from './faults';
import { checkHome, checkLayout, checkManifests, checkNotifier, checkSettings } from './file-checks';
import { checkKeepers } from './keeper-checks';

export interface Diagnosis {
  version: string;
  /** True if no check and no agent has a fault. */
  ok: boolean;
  checks: Check[];
  agents: Omit<Integration, 'pending'>[];
}

async function checkShell(chosen: string, env: Record<string, string>): Promise<Finding> {
  const shell = chosen || defaultShell();
  if (!findExecutable(shell, env)) {
    return fault({ cause: `The shell ${shell} is not an executable.`, remedy: 'Change "shell" in the settings.' });
  }
  const { problem } = await loginEnvironment(shell);
  return problem ? fault(faultFrom(problem, 'Check its start-up files.')) : ok(shell);
}

const checkGit = (env: Record<string, string>): Finding[] =>
  findExecutable('git', env)
    ? []
    : [note('Not on the PATH, so there are no branches, changes or worktrees.', 'Install git.')];

function checkBrowser(chosen: string, env: Record<string, string>): Finding[] {
  if (installedBrowser(chosen, env)) return [];
  return chosen
    ? [note(`${chosen} is not an executable.`, 'Correct or empty "browser_path" in the settings.')]
    : [note('No Chromium, Chrome or Edge was found, so workspaces have no browser.', 'Install one.')];
}

/** Runs one check. If it throws, as for an unreadable file, that becomes its finding and the other checks still run. */
function named(name: string, find: () => Finding | Finding[]): Check[] {
  try {
    return [find()].flat().map((finding) => ({ name, ...finding }));
  } catch (error) {
    return [{ name, ...fault(faultFrom(messageOf(error), 'Make it readable, or move it away.')) }];
  }
}

function currentFolder(): string | undefined {
  try {
    return process.cwd();
  } catch {
    // The folder was deleted, as a worktree may be under an open shell.
    return undefined;
  }
}

/** The app adds the hooks when it first starts, so until then missing hooks are not a fault. */
function beforeFirstStart(facts: AgentFacts): AgentFacts {
  if (facts.registered || facts.fault?.mend !== 'install') return facts;
  return { ...facts, fault: null, advice: `Codemux adds its hooks to ${facts.file} when it first starts.` };
}

export async function diagnose(paths: HomePaths): Promise<Diagnosis> {
  const env = withoutLeaks(process.env);
  const { settings, finding } = checkSettings(paths);
  const manifests = new Manifests(paths.manifests);
  // These checks have time limits, so they run before the agents' own programs load the machine.
  const [running, keepers, shell] = await Promise.all([
    checkApp(paths),
    checkKeepers(paths),
    checkShell(settings.shell, env),
  ]);
  const context = { paths, env, cwd: currentFolder(), registers: settings.register_hooks };
  const found = await Promise.all(agentsNamed(undefined, manifests).map((agent) => factsOf(agent, context)));
  // Every start writes the `codemux` command to `paths.bin`, so without that folder the app has never run.
  const facts = existsSync(paths.bin) ? found : found.map(beforeFirstStart);
  const pairs = facts.map((here) => ({
    here,
    inPanes: running.view?.agents.find(({ agent }) => agent === here.agent),
  }));
  const agents = pairs.map(({ here, inPanes }) => ({
    ...here,
    last_event: inPanes?.last_event ?? null,
    restart: inPanes?.restart ?? [],
  }));

  const checks = [
    ...named('app', () => running.app),
    ...named('keeper', () => keepers),
    ...named('home', () => checkHome(paths)),
    ...named('settings', () => finding),
    ...named('layout', () => checkLayout(paths)),
    ...named('manifests', () => checkManifests(manifests)),
    ...named('shell', () => shell),
    ...named('git', () => checkGit(env)),
    ...named('browser', () => checkBrowser(settings.browser_path, env)),
    ...named('notifier', () => checkNotifier(paths, !!running.hooks || facts.some(({ registered }) => registered))),
    ...named('hook server', () => running.hooks ?? []),
    ...named('environment', () =>
      pairs.flatMap(({ here, inPanes }) => (inPanes ? compareEnvironments(here, inPanes) : [])),
    ),
    ...named('panes', () => (running.view ? checkPanes(running.view, agents) : [])),
  ];
  const isHealthy = checks.every(({ level }) => level !== 'fault') && agents.every((agent) => !agent.fault);
  return { version: VERSION, ok: isHealthy, checks, agents };
}
