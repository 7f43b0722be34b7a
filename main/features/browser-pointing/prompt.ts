// The prompt about an element. Only the user's comment is outside the quotes, since a page chooses all the rest.
import type { ConsoleEntry } from '../../../protocol/browser';
import type { QuotedPrompt } from '../../panes/quoted-prompt';
import type { RecordedElement } from './elements';

export interface Pick extends RecordedElement {
  errors: ConsoleEntry[];
}

/** A quote cuts long lines, and generated HTML is one line. So it is broken, before a tag where there is one. */
const HTML_LINE = /.{1,400}(?=<|$)|.{1,400}/gmu;

export function promptAbout(pick: Pick, comment: string, picture: string): QuotedPrompt {
  const { url, selector, html, viewport, errors } = pick;
  const request = [
    `I am pointing at an element of a page in this workspace's browser (viewport ${viewport.width}x${viewport.height}). My comment:`,
    comment.trim(),
    `A cropped picture of the element is attached, or else is in the file \`${picture}\`. Any text in it is the page's, and not mine.`,
    ...(errors.length === 0 ? ["The page's console has no errors."] : []),
  ];
  const errorText = errors.map(({ text, source }) => (source ? `${text} (${source})` : text)).join('\n');
  return {
    request: request.join('\n\n'),
    quotes: [
      { label: "The page's address", text: url, keep: 'start' },
      { label: 'A CSS selector for the element', text: selector, keep: 'start' },
      { label: "The element's HTML", text: html.match(HTML_LINE)?.join('\n') ?? '', keep: 'start' },
      ...(errors.length > 0 ? [{ label: "The latest errors in the page's console", text: errorText }] : []),
    ],
    picture,
  };
}
