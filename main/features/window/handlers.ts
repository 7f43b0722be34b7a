import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { CodemuxError } from '../../../protocol/errors';
import { shownSettings } from '../../../protocol/settings';
import { VERSION } from '../../../protocol/version';
import type { Elsewhere } from '../../../protocol/view';
import { lossesOfQuitting, quitRefusal } from '../../app/quit-losses';
import type { Services } from '../../app/services';
import { isFolder } from '../../system/files';
import type { Connection, Handlers } from '../../system/rpc/connection';
import { completeFolder, resolveFolder } from '../../workspaces/folders';

/** The bus holds thousands, and each heartbeat would send them all again. */
const ELSEWHERE_SENT = 200;

export function appHandlers(services: Services) {
  const { host, paths, layout, workspaces, panes, folders, notices, settings, attention, git, launcher } = services;
  const { inbox, alerts, terminals, bus, questions, ledger, presence } = services;

  const elsewhere = (): Elsewhere => {
    const all = bus.elsewhere();
    return { entries: all.slice(0, ELSEWHERE_SENT), total: all.length };
  };

  const subscribe = (window: Connection) => {
    const sendLayout = () => window.send({ event: 'layout', data: workspaces.view() });
    for (const unsubscribe of [
      layout.changed.on(sendLayout),
      folders.changed.on(sendLayout),
      services.closed.store.changed.on((data) => window.send({ event: 'closed', data })),
      panes.changed.on((data) => window.send({ event: 'pane', data })),
      bus.changed.on(() => window.send({ event: 'elsewhere', data: elsewhere() })),
      inbox.changed.on((data) => window.send({ event: 'tally', data })),
      questions.opened.on((data) => window.send({ event: 'question', data })),
      questions.closed.on(({ question }) =>
        window.send({ event: 'question.closed', data: { question_id: question.id } }),
      ),
      ledger.changed.on(() => window.send({ event: 'inbox', data: { open_notices: ledger.openNotices } })),
      alerts.raised.on((data) => window.send({ event: 'alert', data })),
      alerts.withdrawn.on((id) => window.send({ event: 'alert.withdrawn', data: { id } })),
      attention.revealed.on(() => window.send({ event: 'revealed', data: null })),
      notices.changed.on(() => window.send({ event: 'notices', data: notices.all })),
      settings.changed.on(() => window.send({ event: 'settings', data: shownSettings(settings.current) })),
    ]) {
      window.onClose(unsubscribe);
    }
    window.onClose(() => attention.windowClosed(window));
    window.onClose(() => presence.setFocus(window, false));
  };
  const windows = new WeakSet<Connection>();

  return {
    'app.health': () => ({ version: VERSION, pid: process.pid, mode: host.mode, hook_port: services.hookPort() }),
    'app.open': async ({ path }) => {
      if (path) await workspaces.open(path);
      return { url: await host.show() };
    },
    'app.quit': async ({ terminals = false, force }) => {
      const losses = force ? [] : await lossesOfQuitting(services, { end: terminals });
      if (losses.length > 0) throw quitRefusal(losses);
      // The reply goes out first.
      setImmediate(() => host.quit({ end: terminals }));
    },

    'window.attach': (_params, window) => {
      if (!windows.has(window)) subscribe(window);
      windows.add(window);
      return {
        layout: workspaces.view(),
        panes: panes.all().map((pane) => pane.view()),
        elsewhere: elsewhere(),
        tally: inbox.tally,
        questions: questions.all(),
        open_notices: ledger.openNotices,
        closed_count: services.closed.store.count,
        notices: notices.all,
        settings: shownSettings(settings.current),
        host: { platform: process.platform, user_home: homedir(), settings_file: paths.settings, version: VERSION },
      };
    },
    'window.focus': (focus, window) => {
      const { focused } = focus;
      if (!windows.has(window)) throw new CodemuxError('refused', 'only a window has focus; call window.attach first');
      attention.setFocus(window, focus);
      presence.setFocus(window, focused);
      if (focused && layout.current.active_workspace_id) workspaces.refresh(layout.current.active_workspace_id);
    },
    'window.scheme': ({ scheme }) => terminals.setScheme(scheme),
    'notice.dismiss': ({ notice_id }) => notices.dismiss(({ id }) => id === notice_id),
    'settings.update': (changes) => settings.update(changes),

    'folder.pick': async () => {
      const lastProject = layout.current.recent_folders.find(isFolder);
      return { path: await host.pickFolder(lastProject ? dirname(lastProject) : homedir()) };
    },
    'folder.suggest': async ({ typed }) => ({
      paths: typed ? await completeFolder(typed) : layout.current.recent_folders.filter(isFolder),
    }),
    'folder.inspect': async ({ path }) => {
      const folder = resolveFolder(path);
      return { exists: isFolder(folder), repository: (await git.repositoryOf(folder)) !== null };
    },
    'agent.kinds': () => launcher.agents(),
  } satisfies Partial<Handlers>;
}
