// Each platform's notifications, with a stand-in for Electron that refuses them as macOS and Windows can.
import { EventEmitter } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { tempFolder } from '../../system/temp.fixture';
import { macos } from './platform/macos';
import { windows } from './platform/windows';

const ALERT = { id: 'a1', pane_id: 'w1:p1', title: '-e "Needs you"', body: '" & (do shell script "ls") & "' };

afterEach(() => vi.unstubAllEnvs());

async function refusedNotifier(platform, { isPackaged }) {
  const folder = tempFolder();
  const log = path.join(folder, 'arguments');
  const script = `#!/bin/sh\nprintf '%s\\n' "$@" > "$0.part" && /bin/mv "$0.part" '${log}'\n`;
  writeFileSync(path.join(folder, 'osascript'), script, { mode: 0o755 });
  vi.stubEnv('PATH', folder);

  class Notification extends EventEmitter {
    static isSupported = () => true;
    show = () => this.emit('failed', {}, 'not allowed');
    close() {}
  }
  const app = { isPackaged, dock: { bounce: vi.fn() }, setAppUserModelId: vi.fn() };
  vi.resetModules();
  vi.doMock('electron', () => ({ app, Notification }));
  vi.doMock('./platform', () => ({ platform }));
  const { Notifier } = await import('./notifications');
  const failures = [];
  const notifier = new Notifier({ onClick() {}, onFailure: (message) => failures.push(message) });
  return { notifier, app, failures, osascriptArguments: () => existsSync(log) && readFileSync(log, 'utf8') };
}

test('on macOS a start from source still alerts, and the alert stays text', async () => {
  const { notifier, app, failures, osascriptArguments } = await refusedNotifier(macos, { isPackaged: false });
  notifier.raise(ALERT);
  await expect.poll(osascriptArguments).toContain(`end run\n--\n${ALERT.title}\n${ALERT.body}\n`);
  expect(app.dock.bounce).toHaveBeenCalledOnce();
  expect(failures).toEqual([expect.stringMatching(/not allowed.*signed app.*npm run dist/)]);
});

test('a packaged app whose notifications the user has turned off says so once, and sends none another way', async () => {
  const platform = { ...macos, notifyFromSource: vi.fn(async () => {}) };
  const { notifier, failures } = await refusedNotifier(platform, { isPackaged: true });
  notifier.raise(ALERT);
  notifier.raise({ ...ALERT, id: 'a2' });
  expect(failures).toEqual([expect.stringContaining('System Settings')]);
  expect(platform.notifyFromSource).not.toHaveBeenCalled();
});

test('the packages have the signature and the id that notifications need', async () => {
  const { mac, appId } = parse(readFileSync('electron-builder.yml', 'utf8'));
  expect(mac).toMatchObject({ identity: '-', hardenedRuntime: false });
  const { app } = await refusedNotifier(windows, { isPackaged: true });
  expect(app.setAppUserModelId).toHaveBeenCalledWith(appId);
});
