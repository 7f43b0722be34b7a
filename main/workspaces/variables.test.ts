import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createApp } from './closed/closed.fixture';
import { addWorkspace } from './layout';
import { WorkspaceVariables } from './variables';

const variablesOf = (app, id) => new WorkspaceVariables({ ...app, closed: app.store }).of(id);
const portOf = async (app, id) => Number((await variablesOf(app, id)).CODEMUX_PORT);
const add = (app, count, folder = app.root) =>
  app.layout.change((draft) =>
    Array.from(
      { length: count },
      () => addWorkspace(draft, { name: null, project: 'p', path: folder, worktree_of: null }).id,
    ),
  );

test('500 workspaces of the first release get blocks of their own, which outlast a restart and a close', async () => {
  const app = await createApp();
  const ids = add(app, 500);
  const workspaces = app.layout.current.workspaces.map(({ first_port: _, ...workspace }) => workspace);
  writeFileSync(app.paths.layout, JSON.stringify({ ...app.layout.current, workspaces, version: 1 }));
  await app.start();
  const allPorts = async () => {
    const variables = new WorkspaceVariables({ ...app, closed: app.store });
    return Promise.all(ids.map(async (id) => Number((await variables.of(id)).CODEMUX_PORT)));
  };
  const ports = await allPorts();
  expect(new Set(ports).size).toBe(500);
  expect(ports.filter((port) => port % 10 === 0 && port > 10_080 && port + 9 < 32_768)).toEqual(ports);

  await app.closing.closeWorkspace({ workspace_id: 'w7' });
  await app.start();
  await app.reopen('w7');
  expect(await allPorts()).toEqual(ports);
});

test('a block in which a program listens is skipped, and that of a closed workspace is taken last', async () => {
  const app = await createApp();
  const server = createServer().listen(29_997, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  add(app, 998);
  app.layout.change(({ workspaces }) => {
    for (const [index, workspace] of workspaces.toReversed().entries()) workspace.first_port = 20_000 + index * 10;
  });
  for (const workspace_id of ['w1', 'w2']) await app.closing.closeWorkspace({ workspace_id });
  expect(await portOf(app, add(app, 1)[0])).toBe(29_980);
  expect(await portOf(app, add(app, 1)[0])).toBe(20_000);

  await app.closing.closeWorkspace({ workspace_id: 'w3' });
  for (const id of ['w1', 'w2']) await app.reopen(id);
  expect([await portOf(app, 'w1'), await portOf(app, 'w2')]).toEqual([20_020, 20_010]);
});

test('CODEMUX_ROOT is the main checkout, or the folder itself outside a repository', async () => {
  const app = await createApp();
  const { id, folder } = await app.addWorktree('task');
  const inner = path.join(folder, 'packages/web');
  mkdirSync(inner, { recursive: true });
  const ids = [id, ...[inner, app.main, app.root].flatMap((each) => add(app, 1, each))];
  const roots = await Promise.all(ids.map(async (each) => (await variablesOf(app, each)).CODEMUX_ROOT));
  expect(roots).toEqual([app.main, app.main, app.main, app.root]);
});
