import type { LineComment } from '../../../protocol/changes';
import { spelledOut } from '../../ui/text';
import { placeName } from './anchors';

function paragraph(comment: LineComment, index: number): string {
  const quote = [...(comment.above ?? []), ...comment.quote].map((line) => `> ${line}`);
  return [`${index + 1}. ${spelledOut(comment.path)}, ${placeName(comment)}:`, ...quote, comment.text.trim()].join(
    '\n',
  );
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
    `Paths start at ${spelledOut(root)}. Each quote ends with the lines that I mean; if they have moved, go by the quote.`,
  ].join('\n\n');
}
