// The native menus. They show each command's key, but the window handles the keys, so that it works alike in a browser.
import { type MenuItemConstructorOptions as Item, Menu } from 'electron';
import { COMMANDS, type Menu as MenuName, shortcutOf } from '../../protocol/commands';
import type { Settings } from '../../protocol/settings';
import type { SettingsFile } from '../settings/settings-file';

interface Actions {
  run(commandId: string): void;
  quit(options: { end: boolean }): void;
}

const MAC = process.platform === 'darwin';
const SEPARATOR: Item = { type: 'separator' };
/** On macOS a text field copies and pastes only through these. */
const MAC_EDITING: Item[] = [{ role: 'undo' }, { role: 'redo' }, SEPARATOR, { role: 'cut' }];

function template(keys: Settings['keys'], { run, quit }: Actions): Item[] {
  const commands = (menu: MenuName): Item[] =>
    COMMANDS.filter((command) => command.menu === menu).map(({ id, label }) => ({
      id,
      label,
      accelerator: shortcutOf(id, keys, MAC) ?? undefined,
      registerAccelerator: false,
      click: () => run(id),
    }));
  // Electron's own roles would take Ctrl+Q, Ctrl+W, Ctrl+M and Ctrl+R from the terminals.
  const quitting: Item[] = [
    SEPARATOR,
    { label: 'Quit and end all terminals', click: () => quit({ end: true }) },
    {
      label: 'Quit, leaving terminals running',
      accelerator: MAC ? 'Cmd+Q' : 'Ctrl+Shift+Q',
      click: () => quit({ end: false }),
    },
  ];
  const application: Item[] = [{ role: 'about' }, SEPARATOR, { role: 'hide' }, { role: 'hideOthers' }, ...quitting];
  return [
    ...(MAC ? [{ label: 'Codemux', submenu: application }] : []),
    { label: 'File', submenu: [...commands('File'), ...(MAC ? [] : quitting)] },
    { label: 'Edit', submenu: [...(MAC ? MAC_EDITING : []), ...commands('Edit')] },
    { label: 'View', submenu: [...commands('View'), SEPARATOR, { role: 'togglefullscreen' }] },
    { label: 'Workspace', submenu: commands('Workspace') },
    { label: 'Pane', submenu: commands('Pane') },
    { label: 'Go', submenu: commands('Go') },
    ...(MAC ? [{ role: 'windowMenu' as const }] : []),
  ];
}

export function installMenu(settings: SettingsFile, actions: Actions): void {
  const install = () => Menu.setApplicationMenu(Menu.buildFromTemplate(template(settings.current.keys, actions)));
  settings.changed.on(install);
  install();
}
