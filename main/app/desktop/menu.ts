import { Menu } from 'electron';
import { type MenuOptions, menuTemplate } from './menu-template';

export function installMenu(keys: MenuOptions['keys'], run: MenuOptions['run'], exits: MenuOptions['exits']): void {
  Menu.setApplicationMenu(Menu.buildFromTemplate(menuTemplate({ keys, run, exits }, process.platform === 'darwin')));
}
