// What can be done with a file or a workspace's folder: open it in the editor, copy its path, or reveal it.
import type { Params } from '../../../protocol/methods';
import { closePage, reportFailure, showHint } from '../../ui/state';
import type { MenuItem } from '../commands/ContextMenu';
import { isOnDevice } from '../device/device-socket';
import type { Machine } from '../machine/machine';

/** `path` is absolute. */
export type FilePlace = Omit<Params<'editor.open'>, 'in_pane'> & { path: string };

/** Whether the files are known to be on another machine than this window, whose screen the user cannot see. */
export const isRemote = (machine: Machine): boolean => isOnDevice || machine.connection.link.getState() !== null;

export async function openInEditor(machine: Machine, place: FilePlace): Promise<void> {
  const opened = await machine.act('editor.open', { ...place, in_pane: isRemote(machine) });
  if (opened?.pane_id) closePage();
}

export function copyPath({ path }: FilePlace): Promise<void> {
  // A page on plain HTTP has no clipboard, and then this throws before there is a promise.
  const copy = async () => navigator.clipboard.writeText(path);
  return copy().then(
    () => showHint('Copied the path.'),
    () => reportFailure('Could not copy. Allow this page to use the clipboard.'),
  );
}

export function reveal(machine: Machine, { workspace_id, path }: FilePlace): void {
  if (isRemote(machine)) showHint('These files are on another machine. Use Copy path instead.');
  else machine.act('file.reveal', { workspace_id, path });
}

export const fileMenu = (machine: Machine, place: FilePlace): MenuItem[] => [
  { label: 'Open in editor', command: 'editor.open', run: () => openInEditor(machine, place) },
  { label: 'Copy path', command: 'path.copy', run: () => copyPath(place) },
  { label: 'Reveal', command: 'path.reveal', disabled: isRemote(machine), run: () => reveal(machine, place) },
];
