// The native menus. They show each command's key, but the window handles the keys, so that it works alike in a browser.
import { type MenuItemConstructorOptions as Item, Menu } from 'electron';
import { COMMANDS, type Menu as MenuName, shortcutOf } from '../../protocol/commands';
import type { Settings } from '../../protocol/settings';

const MAC = process.platform === 'darwin';
const SEPARATOR: Item = { type: 'separator' };
/** On macOS a text field copies and pastes only through these. */
const MAC_EDITING: Item[] = [{ role: 'undo' }, { role: 'redo' }, SEPARATOR, { role: 'cut' }];

function template(keys: Settings['keys'], run: (commandId: string) => void, exits: Item[]): Item[] {
  const commands = (menu: MenuName): Item[] =>
    COMMANDS.filter((command) => command.menu === menu).map(({ id, label }) => ({
      id,
      label,
      accelerator: shortcutOf(id, keys, MAC) ?? undefined,
      registerAccelerator: false,
      click: () => run(id),
    }));
  // Electron's own roles would take Ctrl+Q, Ctrl+W, Ctrl+M and Ctrl+R from the terminals.
  const quitKey = MAC ? 'Cmd+Q' : 'Ctrl+Shift+Q';
  const quitting: Item[] = [SEPARATOR, ...exits.slice(0, -1), { ...exits.at(-1), accelerator: quitKey }];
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

/** The last of the `exits` gets the key for quitting. */
export function installMenu(keys: Settings['keys'], run: (commandId: string) => void, exits: Item[]): void {
  Menu.setApplicationMenu(Menu.buildFromTemplate(template(keys, run, exits)));
}
