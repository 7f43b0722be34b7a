// Starting the desktop app, and what only its window has.
import { once } from 'node:events';
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { allProcesses, argvOf, cwdOf } from '../main/system/processes';
import { openProject } from './desktop-launch.fixture';
import { card, expect, isRunning, paneIn, ROOT, test } from './harness';
import { inOneApp } from './harness/one-app';

const folders = async (codemux) => (await codemux.json('workspace', 'list')).map(({ path }) => path).sort();

/** Electron's main processes, which the command starts in Codemux's home and on the checkout. */
const appProcesses = (codemux) =>
  allProcesses()
    .map(({ pid }) => pid)
    .filter((pid) => argvOf(pid).join(' ').endsWith(path.resolve(ROOT)) && cwdOf(pid) === codemux.codemuxHome);

/** A web server on loopback that has nothing, and remembers what it was asked for. */
async function emptySite() {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { requests, url: `http://127.0.0.1:${server.address().port}/` };
}

test('the window opens, and a shell in it answers', { tag: '@portable' }, async ({ codemux, page }) => {
  await expect(page).toHaveTitle(/Codemux/);
  const { pane_id: pane } = await codemux.json('workspace', 'new', codemux.project);
  await card(page, pane).click();
  await codemux.expectText(pane, /[$>]/);
  await paneIn(page, pane).click();
  await page.keyboard.type('node -p "6 * 7 * 1001"\n');
  await codemux.expectText(pane, '42042');
});

test.describe('the codemux command', () => {
  test("opens the window on a folder's workspace, and returns", async ({ codemux }) => {
    await openProject(codemux);
    expect(await folders(codemux)).toEqual([codemux.project]);
  });

  test('hands a second launch to the first, whose window shows the folder', async ({ codemux, page, window }) => {
    const other = codemux.folder('code/other');
    for (const folder of [other, codemux.project, other]) await codemux.cli(folder);

    expect(await codemux.json('health')).toMatchObject({ pid: codemux.pid });
    expect(await folders(codemux)).toEqual([other, codemux.project]);
    await expect(page.getByTestId('card')).toHaveCount(2);
    await expect(page.locator('[data-testid="pane"]:visible')).toHaveAttribute('data-pane-id', /^w1:/);
    expect(window.electron.windows()).toHaveLength(1);
  });

  test('gives one instance and one workspace when launched several times at once', async ({ codemux }) => {
    const launches = await Promise.all([1, 2, 3].map(() => codemux.run(['.'])));
    expect(launches).toMatchObject([{ code: 0 }, { code: 0 }, { code: 0 }]);
    expect(await folders(codemux)).toEqual([codemux.project]);
    const { pid } = await codemux.json('health');
    await expect.poll(() => appProcesses(codemux)).toEqual([pid]);
  });
});

test.describe('says so in one line and serves the browser version', () => {
  async function expectBrowserVersion(codemux, obstacle) {
    // Or the first start would also say that it registered them.
    codemux.write('.codemux/settings.json', JSON.stringify({ register_hooks: false }));
    const url = await codemux.serve(['.']);
    await expect.poll(() => codemux.log).toBe(`${obstacle}, so Codemux is serving its browser version.\n`);
    expect(await codemux.json('health')).toMatchObject({ mode: 'serve' });
    expect(await folders(codemux)).toEqual([codemux.project]);
    expect(await (await fetch(url)).text()).toContain('<title>Codemux</title>');
  }

  /** Runs a copy of the build that has only node-pty beside it, and gives its node_modules. */
  function withoutElectron(codemux) {
    const modules = codemux.folder('copy/node_modules');
    cpSync(path.join(ROOT, 'dist'), codemux.folder('copy/dist'), { recursive: true });
    symlinkSync(path.join(ROOT, 'node_modules/node-pty'), path.join(modules, 'node-pty'));
    codemux.command = [process.execPath, path.join(codemux.home, 'copy/dist/cli.cjs')];
    delete codemux.env.ELECTRON_OVERRIDE_DIST_PATH;
    return modules;
  }

  test('with no display', async ({ codemux }) => {
    test.skip(process.platform !== 'linux', 'Only Linux can lack a display.');
    delete codemux.env.DISPLAY;
    await expectBrowserVersion(codemux, 'There is no display');
  });

  test('with Electron not installed', async ({ codemux }) => {
    withoutElectron(codemux);
    await expectBrowserVersion(codemux, 'Electron is not installed');
  });

  test('when Electron cannot be downloaded @full', async ({ codemux }) => {
    const modules = withoutElectron(codemux);
    for (const file of ['package.json', 'index.js', 'install.js', 'checksums.json']) {
      cpSync(path.join(ROOT, 'node_modules/electron', file), path.join(modules, 'electron', file));
    }
    symlinkSync(path.join(ROOT, 'node_modules/@electron'), path.join(modules, '@electron'));
    const mirror = await emptySite();
    codemux.env.ELECTRON_MIRROR = mirror.url;
    await expectBrowserVersion(codemux, 'Electron could not be downloaded');
    expect(mirror.requests).toContainEqual(expect.stringMatching(/\.zip$/));
  });

  test('when Electron cannot start', async ({ codemux }) => {
    const electron = codemux.write('broken/electron', '#!/bin/sh\necho libgtk is missing >&2\nexit 127\n', 0o755);
    withoutElectron(codemux);
    codemux.write('copy/node_modules/electron/index.js', `module.exports = ${JSON.stringify(electron)};`);
    const log = path.join(codemux.codemuxHome, 'logs/desktop.log');
    await expectBrowserVersion(codemux, `Electron could not open a window (see ${log})`);
    expect(readFileSync(log, 'utf8')).toContain('libgtk is missing');
  });
});

inOneApp(() => {
  test('the page is sandboxed and isolated, and reaches nothing but the bridge', async ({ page, window }) => {
    const preferences = await window.electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
    );
    expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
    expect(await page.evaluate(() => ['require', 'process', 'Buffer'].filter((name) => name in window))).toEqual([]);
    expect(await page.evaluate(() => Object.keys(globalThis.codemux).sort())).toEqual(['listen', 'pathOf', 'send']);
  });

  test('the page runs neither an inline script nor eval', async ({ page, window }) => {
    await page.waitForLoadState();
    await page.evaluate(() => {
      globalThis.blocked = [];
      addEventListener('securitypolicyviolation', ({ blockedURI }) => blocked.push(blockedURI));
      // A later task, because the policy is lifted while the debugger's own code runs.
      setTimeout(() => {
        document.head.append(Object.assign(document.createElement('script'), { text: 'globalThis.ran = true' }));
        try {
          // biome-ignore lint/security/noGlobalEval: it must fail.
          eval('globalThis.ran = true');
        } catch {}
      });
    });
    await expect.poll(() => page.evaluate(() => blocked)).toEqual(['inline', 'eval']);
    expect(await page.evaluate(() => globalThis.ran)).toBeUndefined();
    // These violations were asked for.
    window.faults = window.faults.filter((fault) => !/Content Security Policy/.test(fault));
  });

  test("the page stays where it is, and only web links open, in the user's browser", async ({ page, window }) => {
    await page.waitForLoadState();
    const home = page.url();
    const site = await emptySite();
    await window.electron.evaluate(({ BrowserWindow, shell }) => {
      const seen = { refused: [], opened: [] };
      globalThis.seen = seen;
      shell.openExternal = async (url) => seen.opened.push(url);
      BrowserWindow.getAllWindows()[0].webContents.on('will-navigate', (event, url) => {
        if (event.defaultPrevented) seen.refused.push(url);
      });
    });
    await page.evaluate((url) => {
      open(location.href);
      open(`${url}link`);
      location.href = `${url}away`;
    }, site.url);

    await expect
      .poll(() => window.electron.evaluate(() => seen))
      .toEqual({ refused: [`${site.url}away`], opened: [`${site.url}link`] });
    expect(await page.evaluate(() => location.href)).toBe(home);
    expect(window.electron.windows()).toHaveLength(1);
    expect(site.requests).toEqual([]);
  });
});

test('the window comes back in the size that it had @full', async ({ codemux, window }) => {
  const size = () => window.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getSize());
  await window.open();
  await window.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(900, 600));
  await expect.poll(size).toEqual([900, 600]);
  await codemux.cli('quit');

  await window.open();
  expect(await size()).toEqual([900, 600]);
});

test('the native menus run their commands', async ({ codemux, page, window }) => {
  const labels = await window.electron.evaluate(({ Menu }) =>
    Menu.getApplicationMenu().items.map((menu) => menu.label),
  );
  expect(labels).toEqual(expect.arrayContaining(['File', 'Edit', 'View', 'Pane', 'Go']));
  const choose = (label) =>
    window.electron.evaluate(({ Menu }, label) => {
      const items = Menu.getApplicationMenu().items.flatMap((menu) => menu.submenu.items);
      // Later, so that the answer leaves before a quit begins.
      setImmediate(items.find((item) => item.label === label).click);
    }, label);

  const pane = await codemux.workspace();
  await card(page, pane).click();
  await expect(paneIn(page, pane)).toBeVisible();
  await choose('Split right');
  await expect(page.getByTestId('pane')).toHaveCount(2);

  // The system's own dialog cannot be driven, so this one picks the folder that it opens in.
  await window.electron.evaluate(({ dialog }) => {
    dialog.showOpenDialog = async (_window, { defaultPath }) => ({ filePaths: [defaultPath] });
  });
  expect(await codemux.call('folder.pick')).toEqual({ path: path.dirname(codemux.project) });

  const { pid: shell } = await codemux.pane(pane);
  await choose('Quit and end all terminals and chats');
  await expect.poll(() => [codemux.pid, shell].filter(isRunning)).toEqual([]);
});
