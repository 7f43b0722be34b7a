// The native menus. They show each command's key, but the window handles the keys, so that they work the same in a
// browser.
import type { MenuItemConstructorOptions as Item } from 'electron';
import { COMMANDS, type Menu as MenuName, nativeKeysOf, shortcutOf } from '../../../protocol/commands';
import type { Settings } from '../../../protocol/settings';

export interface MenuOptions {
  keys: Settings['keys'];
  run(commandId: string): void;
  /** The items that quit or disconnect. The last one gets the Quit shortcut. */
  exits: Item[];
}

const SEPARATOR: Item = { type: 'separator' };

export function menuTemplate({ keys, run, exits }: MenuOptions, mac: boolean): Item[] {
  const native = nativeKeysOf(mac);
  const commandItem = ({ id, label }: (typeof COMMANDS)[number]): Item => ({
    id,
    label,
    accelerator: shortcutOf(id, keys, mac) ?? undefined,
    registerAccelerator: false,
    click: () => run(id),
  });
  // On macOS, Cmd+V is a native paste only if the item has Electron's `paste` role. A native paste also carries images,
  // and works in the system's dialogs.
  const commands = (menu: MenuName): Item[] =>
    COMMANDS.filter((command) => command.menu === menu).map((command) =>
      mac && command.id === 'edit.paste' ? { role: 'paste', accelerator: command.macKey } : commandItem(command),
    );
  // Electron's ready-made menus would take Ctrl+Q, Ctrl+W, Ctrl+M and Ctrl+R from the terminals.
  const role = (name: keyof typeof native): Item => ({ role: name, accelerator: native[name]?.key });
  const quitting: Item[] = [SEPARATOR, ...exits.slice(0, -1), { ...exits.at(-1), accelerator: native.quit?.key }];
  const onMac = (...items: Item[]) => (mac ? items : []);

  return [
    ...onMac({
      label: 'Codemux',
      submenu: [{ role: 'about' }, SEPARATOR, role('hide'), role('hideOthers'), ...quitting],
    }),
    { label: 'File', submenu: [...commands('File'), ...(mac ? [] : quitting)] },
    { label: 'Edit', submenu: [...onMac(role('undo'), role('redo'), SEPARATOR, role('cut')), ...commands('Edit')] },
    { label: 'View', submenu: [...commands('View'), SEPARATOR, role('togglefullscreen')] },
    { label: 'Workspace', submenu: commands('Workspace') },
    { label: 'Pane', submenu: commands('Pane') },
    { label: 'Browser', submenu: commands('Browser') },
    { label: 'Go', submenu: commands('Go') },
    ...onMac({ role: 'window', submenu: [role('minimize'), { role: 'zoom' }, SEPARATOR, { role: 'front' }] }),
  ];
}
