// Opens files in the user's editor, and shows them in the file manager.
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { CodemuxError } from '../../../protocol/errors';
import { withoutLeaks } from '../../panes/environment/leaks';
import { asTerminal } from '../../panes/kinds';
import type { Panes } from '../../panes/panes';
import type { Handlers } from '../../system/rpc/connection';
import type { SettingsFile } from '../../system/settings/settings-file';
import type { ClosedList } from '../../workspaces/closed';
import { workspaceIn } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { WindowLayout, WindowSessions } from '../../workspaces/window-sessions';
import type { Workspaces } from '../../workspaces/workspaces';
import type { Feature } from '../feature';
import { chooseEditor } from './choose-editor';
import { hasScreen, reveal, startProgram } from './desktop-programs';
import { findFile } from './find-file';

interface Dependencies {
  settings: SettingsFile;
  environment: Promise<Record<string, string>>;
  layout: LayoutStore;
  sessions: WindowSessions;
  workspaces: Workspaces;
  panes: Panes;
  closed: ClosedList;
}

export function start({ settings, environment, layout, sessions, workspaces, panes, closed }: Dependencies): Feature {
  async function existing(request: { workspace_id: string; path?: string }) {
    const file = path.resolve(workspaceIn(layout.current, request.workspace_id).path, request.path ?? '');
    const stats = await stat(file).catch(() => null);
    if (stats?.isFile() || stats?.isDirectory()) return { file, isFolder: stats.isDirectory() };
    throw new CodemuxError('not_found', `${file} ${stats ? 'is not an ordinary file' : 'does not exist'}`);
  }

  /** The editor gets a tab of its own. Quitting it closes that tab, and returns to the one that the user came from. */
  async function openInPane(workspace_id: string, command: string[], window: WindowLayout) {
    const cameFrom = workspaceIn(window.current, workspace_id).active_tab_id;
    const { pane_id } = await workspaces.createPane({ workspace_id, command, activate: true }, window);
    const ownTab = workspaceIn(window.current, workspace_id).active_tab_id;
    asTerminal(panes.get(pane_id)).ends.afterCommand = () => {
      window.changeEvenIfUnsaved((draft) => {
        const workspace = workspaceIn(draft, workspace_id);
        const mayReturn = workspace.active_tab_id === ownTab && workspace.tabs.some(({ id }) => id === cameFrom);
        if (mayReturn) workspace.active_tab_id = cameFrom;
      });
      closed.closing.closePane(pane_id).catch(console.error);
    };
    return pane_id;
  }

  const handlers: Partial<Handlers> = {
    'editor.open': async ({ line, column = 1, in_pane, ...request }, window) => {
      const { file, isFolder } = await existing(request);
      const env = withoutLeaks(await environment);
      const isRemote = !!in_pane || window.isPairedDevice;
      const editor = chooseEditor(settings.current.editor, env, { isFolder, isRemote, hasScreen: hasScreen(env) });
      const [program, ...options] = editor.command;
      const name = path.basename(program);
      const args = [...options, ...(line && !isFolder ? editor.argsFor({ file, line, column }) : [file])];
      if (editor.inTerminal) {
        return { pane_id: await openInPane(request.workspace_id, [program, ...args], sessions.layoutOf(window)) };
      }
      const code = await startProgram([program, ...args], env);
      if (code !== 0)
        throw new CodemuxError('unavailable', `${name} exited with code ${code}; check the editor in Settings`);
      return { pane_id: null };
    },
    'file.reveal': async (request) => reveal((await existing(request)).file, withoutLeaks(await environment)),
    'file.find': async ({ pane_id, paths }) => findFile(paths, await panes.get(pane_id).currentFolder()),
  };
  return { handlers };
}
