// For an app that the `codemux` command started, whose window Playwright cannot see.
import { expect } from './harness';

/** Opens the project as a user does, and gives its pane once a window shows it. */
export async function openProject(codemux) {
  expect(await codemux.run(['.'])).toEqual({ code: 0, stdout: '', stderr: '' });
  const { mode, pid } = await codemux.json('health');
  codemux.pid = pid;
  expect(mode).toBe('desktop');

  const panes = await codemux.json('pane', 'list');
  expect(panes).toMatchObject([{ cwd: codemux.project }]);
  const [{ pane_id: pane }] = panes;
  await codemux.expectText(pane, '$');
  await codemux.shell(pane, String.raw`printf '\e]7501;state=%s\a' working; read; printf '\e]7501;state=%s\a' done`);
  await codemux.until(pane, 'working');
  await codemux.cli('keys', pane, 'Enter');
  // A finished turn awaits review until a page that has loaded, in a window that has the focus, shows its pane.
  await codemux.until(pane, 'idle');
  return pane;
}
