// Loads what is drawn for one file: its patch, the text around its hunks, and for an image, both sides.
import { useMemo } from 'react';
import type { ChangesView, ListedFile, Patch } from '../../../protocol/changes';
import { imageTypeOf } from '../../../protocol/changes-files';
import type { Result } from '../../../protocol/methods';
import { type QueryResult, useQuery } from '../machine/useQuery';

export interface FileContent {
  patch: Patch;
  oldText: string | null;
  images: Result<'changes.images'> | null;
  /** False while a newer version of the file is being read. */
  isCurrent: boolean;
}

/** Undefined until there is something to draw. Unless `refreshes` changes, only a file that changed is read again. */
export function useFileContent(
  workspace_id: string,
  changes: ChangesView,
  { path, previous, change, kind, version }: ListedFile,
  refreshes: number,
): QueryResult<FileContent> | undefined {
  const params = useMemo(
    () => ({ workspace_id, base: changes.base, end: changes.end ?? undefined, file: { path, previous, change } }),
    [workspace_id, path, previous, change, kind, version, refreshes, changes.unaccepted_programs.length],
  );
  const hasOldText = kind === 'text' && (change === 'modified' || change === 'renamed');
  const isImage = !!imageTypeOf(path) && (kind === 'text' || kind === 'opaque');
  const oldFile = { workspace_id, base: params.base, path: previous ?? path };

  const patch = useQuery('changes.patch', params, params);
  const oldText = useQuery('changes.old_text', hasOldText ? oldFile : null, refreshes);
  const images = useQuery('changes.images', isImage ? params : null, params);

  if (patch?.params.file.path !== path) return undefined;
  if ('problem' in patch) return patch;
  if (hasOldText && oldText?.params.path !== oldFile.path) return undefined;
  if (isImage && images?.params.file.path !== path) return undefined;
  if (isImage && images && 'problem' in images) return images;
  const value = {
    patch: patch.value,
    oldText: hasOldText && oldText && 'value' in oldText ? oldText.value : null,
    images: isImage && images && 'value' in images ? images.value : null,
    isCurrent: patch.revision === params && (!isImage || images?.revision === params),
  };
  return { value };
}
