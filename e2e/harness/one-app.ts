// Starting the app and its window is most of what a short test costs, so such tests can share them.
import { AppWindow, expect, Instance, test } from './index';

class SharedInstance extends Instance {
  async serve() {
    return this.url ?? super.serve();
  }
}

class SharedWindow extends AppWindow {
  async open() {
    return this.page ?? super.open();
  }
}

/**
 * The tests that `declare` declares use one app and one window, and each starts with no workspace. They must not
 * restart the app, change a setting, or count on a workspace's number. After a failure, the next test gets a new app.
 */
export function inOneApp(declare) {
  test.describe(() => {
    let instance = null;
    let appWindow = null;

    test.use({
      // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
      codemux: async ({}, use) => {
        instance ??= new SharedInstance();
        await use(instance);
        // A test that skips itself may not have started the app.
        const workspaces = instance.pid ? await instance.call('workspace.list') : [];
        for (const { workspace_id } of workspaces) await instance.call('workspace.close', { workspace_id });
        expect(await instance.internalErrors()).toEqual([]);
      },
      window: async ({ codemux, chromiumBrowser }, use, testInfo) => {
        appWindow ??= new SharedWindow(codemux, chromiumBrowser);
        await use(appWindow);
        await appWindow.keepPictureOfFailure(testInfo);
        expect(appWindow.faults).toEqual([]);
      },
    });

    test.afterAll(async () => {
      await appWindow?.closeTab();
      await instance?.dispose();
      [instance, appWindow] = [null, null];
    });

    declare();
  });
}
