// The notes above a file's diff: facts that its lines do not show, such as a rename or a new mode.
import type { ChangedFile, Patch } from '../../../protocol/changes';
import { imageTypeOf, MAX_COMPARED_BYTES, MAX_PATCH_BYTES } from '../../../protocol/changes-files';
import { fileSize, spelledOut } from '../../ui/text';
import type { ParsedPatch } from './patch';

function kindNote({ path, kind, change }: ChangedFile, { bytes, hunks, utf8 }: Patch): string | false {
  if (kind === 'symlink') return 'A symbolic link. Its line is where it points.';
  if (kind === 'submodule') return `${hunks ? 'A submodule' : 'A repository'}. Open it as a workspace to see inside.`;
  if (kind === 'text') return change === 'retyped' && 'This was a link or a submodule, and is now a file.';
  if (kind === 'unfiltered' || !utf8 || (!hunks && imageTypeOf(path))) return false;
  if (hunks) return 'Git stores this file as binary. These lines come from its textconv program, and are not counted.';
  if (bytes === null) return 'A binary or very large file.';
  if (bytes > MAX_COMPARED_BYTES) return `Too large to compare, at ${fileSize(bytes)}. Read it with git diff.`;
  return `A binary file of ${fileSize(bytes)}.`;
}

function encodingNote({ hunks }: Patch): string {
  const effect = hunks ? 'some characters show as \ufffd' : 'git takes it for binary';
  return `This file’s encoding is not UTF-8, so ${effect}. Save it as UTF-8, or name its working-tree-encoding in .gitattributes.`;
}

export function notesOn(file: ChangedFile, patch: Patch, { lines, finalNewline }: ParsedPatch): string[] {
  const notes = [
    file.conflicted && 'In conflict. Resolve it, and then git add it.',
    file.previous !== null && `Renamed from ${spelledOut(file.previous)}.`,
    file.executable !== null && (file.executable ? 'Now executable.' : 'No longer executable.'),
    kindNote(file, patch),
    !patch.utf8 && encodingNote(patch),
    patch.cut && `Only the first ${fileSize(MAX_PATCH_BYTES)} of this diff are shown. Read the rest with git diff.`,
    file.kind === 'text' &&
      finalNewline !== null &&
      file.change !== 'deleted' &&
      (finalNewline ? 'Now ends with a newline.' : 'No newline at the end of the file.'),
  ].filter((note) => note !== false);
  if (notes.length + lines.length > 0 || file.kind === 'unfiltered' || file.kind === 'opaque') return notes;
  return [file.change === 'modified' ? 'This file does not differ here.' : `An empty file was ${file.change}.`];
}
