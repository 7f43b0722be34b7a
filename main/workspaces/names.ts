// The names that the user gives to workspaces, tabs and panes. An empty name removes the name.
import { CodemuxError } from '../../protocol/errors';
import { asTitle } from '../../protocol/text';

export const asName = (typed: string | undefined): string | null => asTitle(typed ?? '') || null;

/** Commands find a pane by name or id. A name that looks like an id could receive input meant for a closed pane. */
export function asPaneName(typed: string | undefined): string | null {
  const name = asName(typed);
  if (!/^w\d+:p\d+$/i.test(name ?? '')) return name;
  throw new CodemuxError('refused', `"${name}" would be taken for a pane's id; choose another name`);
}
