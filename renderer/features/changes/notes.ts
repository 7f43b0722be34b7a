// The notes above a file's diff: facts that its lines do not show, such as a rename or a new mode.
import type { ChangedFile, Patch } from '../../../protocol/changes';
import { MAX_COMPARED_BYTES, MAX_PATCH_BYTES } from '../../../protocol/changes-files';
import { fileSize, spelledOut } from '../../ui/text';
import type { ParsedPatch } from './patch';

function kindNote({ kind, change }: ChangedFile, { bytes, hunks }: Patch): string | false {
  if (kind === 'symlink') return 'A symbolic link. Its line is where it points.';
  if (kind === 'submodule') return `${hunks ? 'A submodule' : 'A repository'}. Open it as a workspace to see inside.`;
  if (kind === 'text') return change === 'retyped' && 'This was a link or a submodule, and is now a file.';
  if (bytes === null) return 'A binary or very large file.';
  if (bytes > MAX_COMPARED_BYTES) return `Too large to compare, at ${fileSize(bytes)}. Read it with git diff.`;
  return `A binary file of ${fileSize(bytes)}.`;
}

export function notesOn(file: ChangedFile, patch: Patch, { lines, finalNewline }: ParsedPatch): string[] {
  const notes = [
    file.conflicted && 'In conflict. Resolve it, and then git add it.',
    file.previous !== null && `Renamed from ${spelledOut(file.previous)}.`,
    file.executable !== null && (file.executable ? 'Now executable.' : 'No longer executable.'),
    kindNote(file, patch),
    patch.cut && `Only the first ${fileSize(MAX_PATCH_BYTES)} of this diff are shown. Read the rest with git diff.`,
    file.kind === 'text' &&
      finalNewline !== null &&
      file.change !== 'deleted' &&
      (finalNewline ? 'Now ends with a newline.' : 'No newline at the end of the file.'),
  ].filter((note) => note !== false);
  if (notes.length + lines.length > 0) return notes;
  return [file.change === 'modified' ? 'This file does not differ here.' : `An empty file was ${file.change}.`];
}
