export interface PatchLine {
  kind: 'added' | 'removed' | 'same' | 'file' | 'gap';
  /** The line without its leading +, - or space. */
  text: string;
  /** The file that the diff last named. */
  path: string | undefined;
}

const KINDS: Record<string, PatchLine['kind']> = { '+': 'added', '-': 'removed', ' ': 'same' };

/**
 * Parses any unified diff, with or without headers and counts. The user may approve the diff as shown, so no line is
 * left out.
 */
export function patchLines(patch: string): PatchLine[] {
  const lines = patch.replace(/\r?\n$/, '').split(/\r?\n/);
  const startsHeader = (at: number) =>
    lines[at]?.startsWith('--- ') && lines[at + 1]?.startsWith('+++ ') && lines[at + 2]?.startsWith('@@');
  let path: string | undefined;
  return lines.map((line, at) => {
    if (startsHeader(at - 1)) path = line.slice('+++ '.length).split('\t')[0];
    if (startsHeader(at) || startsHeader(at - 1)) return { kind: 'file', text: line, path };
    const kind = KINDS[line[0] ?? ' '];
    return kind ? { kind, text: line.slice(1), path } : { kind: 'gap', text: line, path };
  });
}

export function countChanges(patch: string): { added: number; removed: number } {
  const lines = patchLines(patch);
  const count = (wanted: PatchLine['kind']) => lines.filter(({ kind }) => kind === wanted).length;
  return { added: count('added'), removed: count('removed') };
}
