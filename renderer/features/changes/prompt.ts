import type { LineComment } from '../../../protocol/changes';
import { spelledOut } from '../../ui/text';
import { placeName } from './anchors';

const ABOUT_TURNS =
  'A file may have changed since a turn, so the line numbers of a turn are not those of today. `codemux diff --turn N` prints that diff.';

function paragraph(comment: LineComment, index: number): string {
  const quote = [...(comment.above ?? []), ...comment.quote].map((line) => `> ${line}`);
  const version = comment.turn ? ` in the diff of turn ${comment.turn}` : '';
  const place = `${spelledOut(comment.path)}, ${placeName(comment)}${version}`;
  return [`${index + 1}. ${place}:`, ...quote, comment.text.trim()].join('\n');
}

/**
 * Builds the prompt that sends the comments to an agent. It begins and ends with fixed text, because agents treat a
 * leading `/` or `!`, or a final `@name`, as a command.
 */
export function promptOf(comments: LineComment[], root: string): string {
  const inOrder = comments.toSorted((a, b) => a.path.localeCompare(b.path) || a.from - b.from);
  return [
    'Please address my review of the changes.',
    ...inOrder.map(paragraph),
    ...(comments.some(({ turn }) => turn) ? [ABOUT_TURNS] : []),
    `Paths start at ${spelledOut(root)}. Each quote ends with the lines that I mean; if they have moved, go by the quote.`,
  ].join('\n\n');
}
