// The Changes page of another machine's workspace, through a real sshd.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { _electron } from '@playwright/test';
import { CONNECT_ARGUMENT } from '../main/features/machines/launch';
import { MAX_SHOWN_IMAGE_BYTES } from '../protocol/changes-files';
import { partsOf, project } from './changes.fixture';
import { test as base, expect, ROOT } from './harness';
import { farMachine } from './harness/sshd';

const test = base.extend({ far: farMachine });

test('the largest images arrive over ssh @full', async ({ codemux, far }) => {
  const icon = readFileSync(path.join(ROOT, 'assets/icon.png'));
  const padded = (byte) => Buffer.concat([icon, Buffer.alloc(MAX_SHOWN_IMAGE_BYTES - icon.length, byte)]);
  const { folder, write } = project(far, { 'a.png': padded(0) });
  write({ 'a.png': padded(1) });
  await far.serve();
  await far.call('workspace.create', { path: folder, activate: true });
  const destination = { host: 'devbox', sshConfig: far.sshConfig, timeoutSeconds: 20 };
  const args = [ROOT, CONNECT_ARGUMENT + JSON.stringify(destination)];
  const electron = await _electron.launch({ args, env: codemux.env });
  try {
    const page = await electron.firstWindow();
    await page.getByRole('button', { name: /^Changes/ }).click();
    await expect(partsOf(page).diff).toContainText(/Before512 × 512 · 8\.0 MiB.*After512 × 512 · 8\.0 MiB/);
  } finally {
    await electron.close();
  }
});
