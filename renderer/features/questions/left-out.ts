/** Markdown syntax whose letters are not drawn as text: a list's numbers, a ticked box, and a code block's language. */
const DRAWN_OTHERWISE = /^[\s>]*(?:(?:[-*+]|\d{1,3}[.)])\s+)*(?:\[x\]\s|(?:```|~~~)[\w+#-]{1,12}\s*$)?/i;

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '');

/** The lines of a Markdown source that have words missing from the rendered text. */
export function leftOut(source: string, drawn: string): string[] {
  const shown = lettersOf(drawn);
  return source.split('\n').filter((line) => !shown.includes(lettersOf(line.replace(DRAWN_OTHERWISE, ''))));
}
