// Checks of `codemux doctor`: asks the running app for its health, and sends it a hook the way an agent would.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import type { Client } from '../../../protocol/client';
import { messageOf } from '../../../protocol/errors';
import { type AgentFacts, type Integration, type IntegrationsView, PROBE_AGENT } from '../../../protocol/integrations';
import { VERSION } from '../../../protocol/version';
import type { HomePaths } from '../../system/home';
import { reachApp, SandboxedError } from '../../system/rpc/control-client';
import { type Finding, fault, note, ok } from './check';
import { faultFrom } from './faults';

const RESTART = 'Run `codemux quit` and start it again; your terminals go on.';
/**
 * The test hook is tried several times, because the notifier (the script that posts hooks) gives up after a second, and
 * a busy machine can take that long.
 */
const PROBE_ATTEMPTS = 3;
const PROBE_LIMIT_MS = 5000;

interface AppFindings {
  app: Finding;
  /** This finding and the next field are absent unless the app answered. */
  hooks?: Finding;
  view?: IntegrationsView;
}

async function sendProbe({ hooks }: HomePaths, port: number): Promise<void> {
  const [program, ...args]: [string, ...string[]] =
    process.platform === 'win32'
      ? ['powershell.exe', '-NoProfile', '-ExecutionPolicy', 'Bypass', '-File', path.join(hooks, 'notify.ps1')]
      : ['/bin/sh', path.join(hooks, 'notify.sh')];
  // No pane has this id, so no status changes.
  const env = { ...process.env, CODEMUX_HOOK_PORT: String(port), CODEMUX_SESSION_ID: PROBE_AGENT };
  const limit = { timeout: PROBE_LIMIT_MS, killSignal: 'SIGKILL' } as const;
  const notifier = spawn(program, [...args, PROBE_AGENT], { env, stdio: ['pipe', 'ignore', 'ignore'], ...limit });
  notifier.stdin.on('error', () => {}).end('{"hook_event_name":"Probe"}');
  await once(notifier, 'exit').catch(() => {});
}

async function checkHooks(client: Client, paths: HomePaths, port: number): Promise<Finding> {
  const began = Date.now();
  for (let attempt = 0; attempt < PROBE_ATTEMPTS; attempt++) {
    await sendProbe(paths, port);
    const { probed_at } = await client.call('integration.report', {});
    if ((probed_at ?? 0) >= began) return ok(`A test event reached port ${port}.`);
  }
  const remedy = 'Run `codemux hooks install --force`. If that does not help, restart Codemux.';
  return fault({ cause: `A test event sent through the notifier did not reach port ${port}.`, remedy });
}

async function ask(client: Client, paths: HomePaths): Promise<AppFindings> {
  const { version, mode, pid, hook_port } = await client.call('app.health', {});
  if (version !== VERSION) {
    return { app: fault({ cause: `Codemux ${version} is running, but this command is ${VERSION}.`, remedy: RESTART }) };
  }
  return {
    app: ok(`Running (${mode}, process ${pid}).`),
    hooks: await checkHooks(client, paths, hook_port),
    view: await client.call('integration.report', {}),
  };
}

export async function checkApp(paths: HomePaths): Promise<AppFindings> {
  try {
    const app = await reachApp(paths.home);
    if (app) return await ask(app.client, paths).finally(app.close);
    return { app: note('Not running, so the hook server was not tested.', 'Start it with `codemux`.') };
  } catch (error) {
    const found = faultFrom(messageOf(error), RESTART);
    return { app: error instanceof SandboxedError ? note(found.cause, found.remedy) : fault(found) };
  }
}

/**
 * Checks the hooks of the agents in panes, which may use other settings than this terminal does. A fault that is
 * already reported for the agent is not repeated.
 */
export function checkPanes(
  { warnings }: IntegrationsView,
  known: Pick<Integration, 'agent' | 'fault' | 'restart'>[],
): Finding[] {
  return Object.entries(warnings).flatMap(([pane, { agent, cause }]) => {
    const facts = known.find((each) => each.agent === agent);
    const isReported = facts?.fault?.cause === cause || facts?.restart.includes(pane);
    return isReported ? [] : note(`In ${pane}: ${cause}`, 'The bar under that pane has the remedy.');
  });
}

/**
 * Reports how an agent's setup differs between this terminal and the panes. They can differ because the app reads the
 * login environment only once, at its start.
 */
export function compareEnvironments(here: AgentFacts, inPanes: AgentFacts): Finding[] {
  if (!here.installed) return [];
  const remedy = "Set it in your shell's start-up files, then restart Codemux.";
  if (!inPanes.installed) return [note(`${here.executable} is not on the PATH that Codemux started with.`, remedy)];
  if (inPanes.file === here.file) return [];
  return [note(`A variable makes ${here.label} use ${here.file} here, but ${inPanes.file} in panes.`, remedy)];
}
