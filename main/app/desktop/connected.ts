// The desktop app as a window on another machine's Codemux. It runs no core and does not lock the home folder.
import { createHash } from 'node:crypto';
import path from 'node:path';
import { app, nativeTheme } from 'electron';
import * as z from 'zod';
import { Client } from '../../../protocol/client';
import { messageOf } from '../../../protocol/errors';
import type { Alert } from '../../../protocol/inbox';
import { foreignKeys } from '../../../protocol/link';
import { DEFAULT_SETTINGS, settingsSchema } from '../../../protocol/settings';
import { asDetail, asTitle } from '../../../protocol/text';
import { openLink } from '../../features/machines';
import { FAILED, REPORTS } from '../../features/machines/launch';
import type { Link } from '../../features/machines/link';
import type { Destination } from '../../features/machines/ssh';
import { ensurePrivateFolder, type HomePaths } from '../../system/home';
import { Notices } from '../../system/notices';
import { WindowBounds } from './bounds';
import { installMenu } from './menu';
import { Notifier } from './notifications';
import { MainWindow } from './window';

/** These schemas check everything from the other machine that takes effect outside the sandboxed page. */
const preferencesSchema = settingsSchema.pick({ theme: true, notifications: true, keys: true });
const tallySchema = z.object({ count: z.int().min(0) });
const eventSchema = z.discriminatedUnion('event', [
  z.object({ event: z.literal('settings'), data: preferencesSchema }),
  z.object({ event: z.literal('tally'), data: tallySchema }),
  z.object({
    event: z.literal('alert'),
    data: z.object({ id: z.string(), pane_id: z.string().nullable(), title: z.string(), body: z.string() }),
  }),
  z.object({ event: z.literal('alert.withdrawn'), data: z.object({ id: z.string() }) }),
  z.object({ event: z.literal('link'), data: z.object({ problem: z.string().nullable() }) }),
]);

/**
 * Updates this machine's menus, window theme, dock badge and notifications from the events of the app on the other
 * machine.
 */
function followRemoteApp(link: Link, window: MainWindow, report: (line: string) => void): void {
  const { host } = link.destination;
  let preferences: z.infer<typeof preferencesSchema> = DEFAULT_SETTINGS;
  const notifier = new Notifier({
    onClick(target) {
      if (target) window.request({ method: 'pane.activate', params: { target } });
      window.show();
    },
    onFailure: report,
  });

  function applyPreferences(given: typeof preferences): void {
    preferences = given;
    nativeTheme.themeSource = given.theme;
    installMenu(foreignKeys(given.keys), (id) => window.command(id), [
      { label: `Disconnect from ${host}`, click: () => app.quit() },
    ]);
  }

  async function attach(): Promise<void> {
    const { settings, tally } = await client.call('window.attach', {});
    applyPreferences(preferencesSchema.parse(settings));
    app.setBadgeCount(tallySchema.parse(tally).count);
  }

  function raise({ title, body, ...ids }: Omit<Alert, 'update'>): void {
    if (preferences.notifications)
      notifier.raise({ ...ids, title: `${asTitle(title)} · ${host}`, body: asDetail(body) });
  }

  function handleEvent({ event, data }: z.infer<typeof eventSchema>): void {
    if (event === 'settings') applyPreferences(data);
    else if (event === 'tally') app.setBadgeCount(data.count);
    else if (event === 'alert') raise(data);
    else if (event === 'alert.withdrawn') notifier.withdraw(data.id);
    // Attach in a microtask, because the first `link` event arrives before `peer` below is assigned.
    else if (data.problem === null) Promise.resolve().then(attach).catch(console.error);
    else {
      client.failPending(new Error(data.problem));
      notifier.withdrawAll();
      app.setBadgeCount(0);
    }
  }

  const client = new Client(
    (request) => void peer.receive(request),
    (message) => {
      const event = eventSchema.safeParse(message).data;
      if (event) handleEvent(event);
    },
  );
  applyPreferences(preferences);
  const peer = link.connect((message) => client.receive(message));
  app.on('before-quit', () => notifier.withdrawAll());
}

async function start(destination: Destination, paths: HomePaths, distFolder: string): Promise<void> {
  const report = (line: string) => console.error(REPORTS + line);
  const name = createHash('sha256').update(
    JSON.stringify([destination.host, destination.sshConfig, destination.command]),
  );
  const folder = path.join(paths.home, 'hosts', name.digest('hex').slice(0, 16));
  for (const own of [paths.home, folder]) ensurePrivateFolder(own);
  // Each host gets its own Chromium profile, separate from the local app's.
  app.setPath('userData', path.join(folder, 'chromium'));
  if (!app.requestSingleInstanceLock()) {
    report(`A window on ${destination.host} is open already.`);
    return app.exit();
  }
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => app.quit());
  await app.whenReady();

  const link = await openLink(destination, report);
  const bounds = () => new WindowBounds(path.join(folder, 'window.json'), new Notices());
  const window = new MainWindow(Promise.resolve(link.connect), bounds, distFolder);
  app.on('second-instance', () => window.show());
  app.on('window-all-closed', () => app.quit());
  app.on('will-quit', () => link.close());
  followRemoteApp(link, window, report);
  window.show();
}

export function startConnected(destination: Destination, paths: HomePaths, distFolder: string): void {
  // The `codemux connect` process that reads stderr may have been killed, and Electron would show each error in a dialog.
  process.stderr.on('error', () => {});
  process.on('uncaughtException', console.error);
  start(destination, paths, distFolder).catch((error) => {
    console.error(FAILED + messageOf(error));
    app.exit(1);
  });
}
