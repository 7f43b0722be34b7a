// Opens the demo's workspaces and starts its tasks, through the same methods as a user would.
import type { Client } from '../../../protocol/client';
import type { Params } from '../../../protocol/methods';
import type { Attempt } from '../../../protocol/tasks';
import type { Prompt } from './agent/scripts';
import type { DemoHome } from './home';
import { MANIFEST } from './manifest';
import { folderOf, type Project, REVIEWED } from './projects';

const { agent } = MANIFEST;

/** Wider than the default, so that the names still fit beside so many badges. */
const SIDEBAR_WIDTH = 360;

/** One for each status, from the bottom of the sidebar to the top. The one without a prompt is settled. */
const WORKSPACES: { project: Project; name: string; prompt?: Prompt }[] = [
  { project: 'design', name: 'Dark mode tokens' },
  { project: 'infra', name: 'Upgrade the cluster', prompt: 'Upgrade the cluster' },
  { project: 'search', name: 'Reindex the catalogue', prompt: 'Reindex the catalogue' },
  { project: 'api', name: 'Rate limiter', prompt: 'Add a rate limiter, and leave the server running' },
  { project: 'billing', name: 'Migrate invoices', prompt: 'Move invoices to whole cents' },
];

async function startTask(client: Client, request: Params<'task.start'> & { prompt: Prompt }): Promise<Attempt> {
  const { attempts } = await client.call('task.start', { agents: [{ agent }], ...request });
  return attempts[0] as Attempt;
}

async function acceptCommands(client: Client, path: string): Promise<void> {
  const commands = await client.call('project.commands', { path });
  if (commands.state === 'unaccepted') await client.call('project.trust', { path, digest: commands.digest });
}

/** Returns the task that the manual's first page follows. */
export async function openWorkspaces(home: DemoHome, client: Client): Promise<Attempt> {
  await client.call('sidebar.update', { width: SIDEBAR_WIDTH });
  for (const { project, name, prompt } of WORKSPACES) {
    const { workspace_id } = await client.call('workspace.create', {
      path: folderOf(home, project),
      name,
      agent,
      prompt,
    });
    if (!prompt) await client.call('workspace.settle', { workspace_id });
  }
  const [blog, storefront] = [folderOf(home, 'blog'), folderOf(home, 'storefront')];
  await Promise.all([blog, storefront].map((path) => acceptCommands(client, path)));

  const agents = MANIFEST.model.names.map((model) => ({ agent, model }));
  await startTask(client, { path: blog, prompt: 'Drop accents from slugs', agents });

  const { workspace_id } = await startTask(client, {
    ...{ path: storefront, branch: REVIEWED.branch, activate: true },
    prompt: 'Fix the double charge, and keep an eye on CI',
  });
  await client.call('workspace.rename', { workspace_id, name: REVIEWED.title });
  const prompt: Prompt = 'Run the checkout tests until one fails';
  await client.call('pane.create', { workspace_id, split: 'right', agent, prompt });
  await client.call('pane.create', { workspace_id, name: 'Shell' });
  await client.call('pull_request.watch', { workspace_id, enabled: true });

  return startTask(client, { path: storefront, prompt: 'Add discount codes' });
}

/** Once the task's first turn has failed its check, sends the careless prompt whose turn the visitor can undo. */
export async function sendSecondPrompt(client: Client, { workspace_id, pane_id: target }: Attempt): Promise<void> {
  await client.call('task.wait', { target });
  await client.call('check.run', { workspace_id, wait: true });
  await client.call('pane.send', { target, text: 'Make the tests pass' satisfies Prompt });
}
