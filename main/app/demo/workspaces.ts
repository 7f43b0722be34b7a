// Opens the demo's workspaces, each in a git project of its own, and gives their agents their first prompts.
import path from 'node:path';
import type { Client } from '../../../protocol/client';
import { Git } from '../../git/git';
import type { Prompt } from './agent/scripts';
import { PROJECTS } from './files';
import { type DemoHome, writeFiles } from './home';
import { MANIFEST } from './manifest';

interface DemoWorkspace {
  project: keyof typeof PROJECTS;
  name: string;
  branch: string;
  prompt?: Prompt;
  /** The prompt of a second agent, in a split. Such a workspace also gets a tab with a shell. */
  splitPrompt?: Prompt;
  settled?: boolean;
}

/** From the bottom of the sidebar to the top. */
const WORKSPACES: DemoWorkspace[] = [
  { project: 'design', name: 'Dark mode tokens', branch: 'dark-mode', settled: true },
  { project: 'infra', name: 'Upgrade the cluster', branch: 'k8s-upgrade', prompt: 'Upgrade the cluster' },
  { project: 'search', name: 'Reindex the catalogue', branch: 'reindex', prompt: 'Reindex the catalogue' },
  {
    project: 'api',
    name: 'Rate limiter',
    branch: 'rate-limit',
    prompt: 'Add a rate limiter, and leave the server running',
  },
  { project: 'docs', name: 'Rewrite the quick start', branch: 'quick-start', prompt: 'Rewrite the quick start' },
  { project: 'billing', name: 'Migrate invoices', branch: 'invoices-v2', prompt: 'Move invoices to whole cents' },
  {
    project: 'storefront',
    name: 'Fix checkout retries',
    branch: 'fix/retry',
    prompt: 'Fix the double charge, and keep an eye on CI',
    splitPrompt: 'Run the checkout tests until one fails',
  },
];

const folderOf = ({ root }: DemoHome, { project }: DemoWorkspace) => path.join(root, 'code', project);

export async function makeProjects(home: DemoHome): Promise<void> {
  const git = new Git(Promise.resolve(home.env));
  for (const workspace of WORKSPACES) {
    const folder = folderOf(home, workspace);
    writeFiles(folder, PROJECTS[workspace.project]);
    await git.run(folder, ['init']);
    await git.run(folder, ['checkout', '-b', 'main']);
    await git.run(folder, ['add', '--all']);
    await git.run(folder, ['commit', '--message=Begin']);
    await git.run(folder, ['checkout', '-b', workspace.branch]);
  }
}

export async function openWorkspaces(home: DemoHome, client: Client): Promise<void> {
  const { agent } = MANIFEST;
  for (const workspace of WORKSPACES) {
    const { name, prompt, splitPrompt } = workspace;
    const activate = workspace === WORKSPACES.at(-1);
    const { workspace_id } = await client.call('workspace.create', {
      path: folderOf(home, workspace),
      ...{ name, agent, prompt, activate },
    });
    if (workspace.settled) await client.call('workspace.settle', { workspace_id });
    if (!splitPrompt) continue;
    await client.call('pane.create', { workspace_id, split: 'right', agent, prompt: splitPrompt });
    await client.call('pane.create', { workspace_id, name: 'Shell' });
  }
}
