// The window's commands and their default shortcuts. The window handles the shortcuts itself; native menus only display
// them.
import type { Settings } from './settings';

export const MENUS = ['File', 'Edit', 'View', 'Workspace', 'Pane', 'Browser', 'Go'] as const;
export type Menu = (typeof MENUS)[number];

export interface Command<Id extends string = CommandId> {
  id: Id;
  label: string;
  menu: Menu;
  /** The default shortcut on Linux and Windows. */
  key: string;
  macKey: string;
  /** Its shortcut works only while a browser pane has the keyboard, so it can be one that shells use too. */
  isBrowserKey?: boolean;
}

const command = <Id extends string>(menu: Menu, id: Id, label: string, key: string, macKey: string): Command<Id> => ({
  id,
  label,
  menu,
  key: `Ctrl+Shift+${key}`,
  macKey: `Cmd+${macKey}`,
});

const inBrowser = <Id extends string>(id: Id, label: string, key: string, macKey: string): Command<Id> => ({
  ...command('Browser', id, label, key, macKey),
  key,
  isBrowserKey: true,
});

// No command uses Ctrl+Shift with `-`, `2`, `6` or `/`, which a shell reads as control characters, or with E or U,
// which input methods intercept.
const TABLE = [
  command('File', 'workspace.new', 'New task…', 'N', 'N'),
  command('File', 'tab.new', 'New tab', 'T', 'T'),
  command('File', 'chat.new', 'New chat…', '`', 'Shift+T'),
  command('File', 'tab.rename', 'Rename tab', 'R', 'R'),
  command('File', 'tab.close', 'Close tab', 'F4', 'Alt+W'),
  command('File', 'closed.reopen', 'Reopen closed', '3', 'Alt+Z'),
  command('File', 'closed.open', 'Closed panes and workspaces', 'F7', 'Shift+L'),
  command('File', 'worktrees.open', 'Worktrees', 'Alt+W', 'Alt+B'),
  command('File', 'settings.open', 'Settings', 'S', ','),
  command('File', 'integrations.open', 'Integrations', 'I', 'I'),
  command('File', 'phone.open', 'Phone and other devices', 'F3', 'Shift+O'),

  command('Edit', 'edit.copy', 'Copy', 'C', 'C'),
  command('Edit', 'edit.paste', 'Paste', 'V', 'V'),
  command('Edit', 'edit.select_all', 'Select all', 'A', 'A'),
  command('Edit', 'edit.find', 'Find', 'F', 'F'),

  command('View', 'palette.open', 'Search workspaces and commands', 'K', 'K'),
  command('View', 'overview.open', 'Overview', 'P', 'O'),
  command('View', 'inbox.open', 'Inbox', '1', 'Shift+I'),
  command('View', 'history.open', 'History: search prompts and replies', 'Alt+R', 'Shift+F'),
  command('View', 'changes.open', 'Changes', 'G', 'G'),
  command('View', 'attempts.compare', 'Compare attempts', 'Alt+A', 'Alt+A'),
  command('View', 'sidebar.toggle', 'Collapse or expand sidebar', '\\', '\\'),
  command('View', 'sidebar.filter', 'Filter by project…', '7', 'Shift+P'),
  command('View', 'keys.open', 'Keyboard shortcuts', 'F1', '/'),
  command('View', 'font.larger', 'Larger text', '.', '='),
  command('View', 'font.smaller', 'Smaller text', ',', '-'),
  command('View', 'font.reset', 'Default text size', '0', '0'),
  command('View', 'tab.move_left', 'Move tab left', 'PageUp', 'Shift+Left'),
  command('View', 'tab.move_right', 'Move tab right', 'PageDown', 'Shift+Right'),

  command('Workspace', 'check.run', 'Run check', 'Alt+K', 'Alt+K'),
  command('Workspace', 'check.show', 'Show the check’s output', 'Alt+V', 'Alt+Shift+K'),
  command('Workspace', 'check.send', 'Send the failed check to the agent', 'Alt+X', 'Alt+X'),
  command('Workspace', 'conflicts.show', 'Show conflicts ahead', 'Alt+N', 'Alt+N'),
  command('Workspace', 'run.start', 'Run', 'F10', 'Alt+Enter'),
  command('Workspace', 'run.stop', 'Stop running', 'Alt+S', 'Alt+.'),
  command('Workspace', 'port.open', 'Open port in browser', 'Alt+H', 'Alt+Shift+B'),
  command('Workspace', 'turn.undo', 'Undo the last turn', 'Alt+Z', 'Alt+U'),
  command('Workspace', 'turn.redo', 'Redo what was undone', 'Alt+Y', 'Alt+Shift+U'),
  command('Workspace', 'pull_request.open', 'Show the pull request on GitHub', 'Alt+P', 'Alt+P'),
  command('Workspace', 'pull_request.send_checks', 'Send the failed CI log to the agent', 'Alt+I', 'Alt+Shift+I'),
  command('Workspace', 'pull_request.send_comments', 'Send review comments to the agent', 'Alt+M', 'Alt+Shift+M'),
  command('Workspace', 'pull_request.refresh', 'Ask GitHub now', 'Alt+J', 'Alt+Shift+P'),
  command('Workspace', 'pull_request.watch', 'Show pull requests, or stop asking GitHub', 'Alt+B', 'Alt+Shift+G'),
  command('Workspace', 'landing.next', 'Land: commit, update, merge or push', 'Alt+L', 'Alt+Shift+L'),
  command('Workspace', 'workspace.settle', 'Settle or wake workspace', 'Enter', 'E'),
  command('Workspace', 'workspace.snooze', 'Snooze workspace…', 'H', 'Shift+H'),
  command('Workspace', 'workspace.mark', 'Mark as unread or read', '8', 'U'),
  command('Workspace', 'workspace.mute', 'Mute or unmute workspace', '9', 'Shift+M'),
  command('Workspace', 'workspace.move_up', 'Move workspace up', 'Home', 'Shift+Up'),
  command('Workspace', 'workspace.move_down', 'Move workspace down', 'End', 'Shift+Down'),
  command('Workspace', 'workspace.rename', 'Rename workspace', 'F2', 'Alt+R'),
  command('Workspace', 'editor.open', 'Open in editor', 'Alt+O', 'Shift+E'),
  command('Workspace', 'path.copy', 'Copy path', 'Alt+C', 'Alt+C'),
  command('Workspace', 'path.reveal', 'Reveal in file manager', 'Alt+F', 'Alt+F'),
  command('Workspace', 'attempts.keep', 'Keep this attempt, and close the others…', 'Alt+Q', 'Alt+Shift+A'),
  command('Workspace', 'workspace.close', 'Close workspace', 'X', 'Shift+W'),

  command('Pane', 'pane.split_right', 'Split right', 'D', 'D'),
  command('Pane', 'pane.split_down', 'Split down', 'O', 'Shift+D'),
  command('Pane', 'chat.split_right', 'New chat to the right…', 'F5', 'Alt+T'),
  command('Pane', 'chat.split_down', 'New chat below…', 'F6', 'Alt+Shift+T'),
  command('Pane', 'pane.zoom', 'Zoom pane', 'Z', 'Shift+Enter'),
  command('Pane', 'pane.rename', 'Rename pane', 'L', 'Shift+R'),
  command('Pane', 'pane.resume', 'Resume session', 'Y', 'Y'),
  command('Pane', 'pane.move_session', 'Move session to a chat or a terminal', 'Alt+T', 'Alt+M'),
  command('Pane', 'chat.compact', 'Compact the chat’s context', 'Alt+3', 'Alt+3'),
  command('Pane', 'pane.retry', 'Retry the failed turn', 'F8', 'Alt+Y'),
  command('Pane', 'pane.continue_at_reset', 'Continue at reset, or cancel that', 'F9', 'Alt+L'),
  command('Pane', 'monitor.stop', 'Stop monitoring', 'M', '.'),
  command('Pane', 'pane.close', 'Close pane', 'W', 'W'),

  command('Browser', 'browser.open', 'Browser', 'Alt+G', 'Shift+B'),
  command('Browser', 'browser.split_right', 'Browser to the right', 'Alt+4', 'Alt+4'),
  command('Browser', 'browser.split_down', 'Browser below', 'Alt+5', 'Alt+5'),
  command('Browser', 'browser.peek', 'Peek at the browser', 'Alt+1', 'Ctrl+P'),
  command('Browser', 'browser.point', 'Point at an element', 'Alt+7', 'Ctrl+E'),
  inBrowser('browser.address', 'Browser: go to an address', 'Ctrl+L', 'L'),
  inBrowser('browser.back', 'Browser: back', 'Alt+Left', 'Ctrl+['),
  inBrowser('browser.forward', 'Browser: forward', 'Alt+Right', 'Ctrl+]'),
  inBrowser('browser.reload', 'Browser: reload', 'Ctrl+R', 'Ctrl+R'),
  inBrowser('browser.new_tab', 'Browser: new page tab', 'Ctrl+T', 'Ctrl+T'),
  inBrowser('browser.close_tab', 'Browser: close page tab', 'Ctrl+W', 'Ctrl+W'),
  inBrowser('browser.next_tab', 'Browser: next page tab', 'Ctrl+PageDown', 'Ctrl+N'),
  inBrowser('browser.console', 'Browser: show or hide the console', 'F12', 'Alt+J'),
  command('Browser', 'browser.viewport', 'Browser: viewport size…', 'Alt+8', 'Ctrl+V'),
  command('Browser', 'browser.open_outside', 'Open the page in my browser', 'Alt+9', 'Ctrl+O'),

  command('Go', 'attention.next', 'Next that needs you', 'J', 'J'),
  command('Go', 'question.next', 'Go to question', 'Q', 'Shift+J'),
  // No key near Enter has a command with these modifiers, so a finger that slips from another shortcut cannot approve.
  command('Go', 'question.allow', 'Allow the request', 'Alt+Enter', 'Ctrl+Shift+Enter'),
  command('Go', 'question.deny', 'Deny the request', '5', 'Shift+N'),
  command('Go', 'sidebar.focus', 'Go to sidebar', 'B', 'B'),
  command('Go', 'workspace.next', 'Next workspace', "'", ']'),
  command('Go', 'workspace.previous', 'Previous workspace', ';', '['),
  command('Go', 'tab.next', 'Next tab', ']', 'Shift+]'),
  command('Go', 'tab.previous', 'Previous tab', '[', 'Shift+['),
  command('Go', 'pane.focus_left', 'Pane to the left', 'Left', 'Alt+Left'),
  command('Go', 'pane.focus_right', 'Pane to the right', 'Right', 'Alt+Right'),
  command('Go', 'pane.focus_up', 'Pane above', 'Up', 'Alt+Up'),
  command('Go', 'pane.focus_down', 'Pane below', 'Down', 'Alt+Down'),
];

export type CommandId = (typeof TABLE)[number]['id'];

export const COMMANDS: readonly Command[] = TABLE;

type NativeRole = 'quit' | 'togglefullscreen' | 'hide' | 'hideOthers' | 'minimize' | 'undo' | 'redo' | 'cut';
type NativeKeys = Partial<Record<NativeRole, { label: string; key: string }>>;

const NATIVE_KEYS: NativeKeys = {
  quit: { label: 'Quit', key: 'Ctrl+Shift+F12' },
  togglefullscreen: { label: 'Full screen', key: 'F11' },
};
const MAC_NATIVE_KEYS: NativeKeys = {
  quit: { label: 'Quit', key: 'Cmd+Q' },
  togglefullscreen: { label: 'Full screen', key: 'Cmd+Ctrl+F' },
  hide: { label: 'Hide', key: 'Cmd+H' },
  hideOthers: { label: 'Hide others', key: 'Cmd+Alt+H' },
  minimize: { label: 'Minimize', key: 'Cmd+M' },
  undo: { label: 'Undo', key: 'Cmd+Z' },
  redo: { label: 'Redo', key: 'Cmd+Shift+Z' },
  cut: { label: 'Cut', key: 'Cmd+X' },
};

/** The keys that the desktop app's menus handle themselves, by Electron's name for each item. They cannot be rebound. */
export const nativeKeysOf = (mac: boolean): NativeKeys => (mac ? MAC_NATIVE_KEYS : NATIVE_KEYS);

/** A command's shortcut as an Electron accelerator, such as `Ctrl+Shift+T`; null when it has none. */
export function shortcutOf(commandId: string, keys: Settings['keys'], mac: boolean): string | null {
  const found = COMMANDS.find(({ id }) => id === commandId);
  if (!found) return null;
  return (keys[commandId] ?? (mac ? found.macKey : found.key)) || null;
}

const SHORTCUT_PART =
  /^(ctrl|alt|shift|cmd|super|[!-~]|space|left|right|up|down|page(up|down)|home|end|enter|tab|backspace|delete|insert|f\d+)$/i;

/** What is wrong with a binding that was written by hand, if anything. */
export function bindingFault(commandId: string, shortcut: string): string | null {
  if (!COMMANDS.some(({ id }) => id === commandId)) return `"${commandId}" is not a command`;
  const unknown = shortcut === '' ? undefined : shortcut.split('+').find((part) => !SHORTCUT_PART.test(part));
  return unknown === undefined ? null : `"${unknown}" in the shortcut of "${commandId}" is not a key`;
}
