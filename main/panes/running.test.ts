// On Windows, with a made-up list of processes from PowerShell.
import { expect, test, vi } from 'vitest';
import { runningIn } from './foreground';
import { runningInPanes } from './running';

const system = vi.hoisted(() => ({ result: null }));

vi.mock('../system/processes/signals', () => ({ pidExists: () => true }));
vi.mock('../system/processes/current', async () => {
  const { Windows } = await import('../system/processes/windows');
  return { platform: new Windows(async () => system.result) };
});

const row = (pid, parent, command) => `${pid} ${parent} ${1_700_000_000_000 + pid} ${btoa(command)}\r\n`;
const SHELL = row(100, 4, '"C:/Program Files/PowerShell/7/pwsh.exe" -NoLogo');
const terminal = { pid: 100, shell: true, exit: null, foreground: null };
const risks = () => runningInPanes([{ id: 'w1:p1', pid: 100, running: () => runningIn(terminal) }]);

test('closing asks about a busy terminal, and about one that cannot be looked at, but not at a prompt', async () => {
  expect(await risks()).toEqual([expect.stringContaining('did not list its processes')]);
  system.result = { code: 0, output: SHELL };
  expect(await risks()).toEqual([]);
  system.result = { code: 0, output: SHELL + row(200, 100, 'node.exe server.js') };
  expect(await risks()).toEqual(['node.exe server.js']);
});
