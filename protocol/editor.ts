// Opening files in the user's editor and file manager.
import * as z from 'zod';
import { MAX_LINK_CANDIDATES } from './limits';
import { action, id, path, returning } from './method-parts';

const position = z.int().min(1).max(999_999_999).optional();
/** `path` is absolute, or relative to the workspace's folder. Without it, that folder itself is meant. */
const file = { workspace_id: id, path: path.optional() };

export const editorMethods = {
  /**
   * Opens a file or a folder in the editor. `pane_id` is the new pane of an editor that runs in a terminal. `in_pane`
   * asks for such an editor, for a user who is not at this machine's screen. A paired device always gets one.
   */
  'editor.open': returning<{ pane_id: string | null }>()({
    ...file,
    line: position,
    column: position,
    in_pane: z.boolean().optional(),
  }),
  /** Shows a file or a folder in this machine's file manager. */
  'file.reveal': action(file),
  /**
   * Finds the first of `paths` that names an existing file, and gives its index and absolute path. Each is written as a
   * program in that pane might print it: relative to the pane's folder, absolute, with `~`, or as a `file://` address.
   */
  'file.find': returning<{ index: number; path: string } | null>()({
    pane_id: id,
    paths: z.array(path).max(MAX_LINK_CANDIDATES),
  }),
};
