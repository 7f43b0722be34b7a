// Computes the change that one of Claude's file tools would make.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import * as z from 'zod';

/** Returns a file's current text, or null if it is not available. */
export type ReadFile = (file: string) => string | null;

/** Diffing blocks the core. Beyond this many edits, the whole file is shown as replaced. */
const MAX_EDITS = 1000;

const writeSchema = z.object({ file_path: z.string(), content: z.string() });
const editSchema = z.object({
  file_path: z.string(),
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.boolean().optional(),
});

function fullReplacement(file: string, before: string, after: string): string {
  const [gone, added] = [before, after].map((text) => (text ? text.replace(/\n$/, '').split('\n') : []));
  const range = (lines: string[] = []) => `${Math.min(1, lines.length)},${lines.length}`;
  const marked = (mark: string, lines: string[] = []) => lines.map((line) => `${mark}${line}\n`).join('');
  return `--- ${file}\n+++ ${file}\n@@ -${range(gone)} +${range(added)} @@\n${marked('-', gone)}${marked('+', added)}`;
}

const unified = (file: string, before: string, after: string): string =>
  createTwoFilesPatch(file, file, before, after, undefined, undefined, {
    context: 3,
    maxEditLength: MAX_EDITS,
    headerOptions: FILE_HEADERS_ONLY,
  }) ?? fullReplacement(file, before, after);

function editDiff({ file_path, old_string, new_string, replace_all }: z.infer<typeof editSchema>, read: ReadFile) {
  const before = read(file_path);
  if (!old_string || !before?.includes(old_string)) return unified(file_path, `${old_string}\n`, `${new_string}\n`);
  return unified(
    file_path,
    before,
    before[replace_all ? 'replaceAll' : 'replace'](old_string, () => new_string),
  );
}

/** The diff that a Write or Edit call would make. Null for any other tool, or for input of an unexpected shape. */
export function diffOf(tool: string, input: unknown, read: ReadFile): string | null {
  const write = tool === 'Write' && writeSchema.safeParse(input).data;
  if (write) return unified(write.file_path, read(write.file_path) ?? '', write.content);
  const edit = tool === 'Edit' && editSchema.safeParse(input).data;
  return edit ? editDiff(edit, read) : null;
}
