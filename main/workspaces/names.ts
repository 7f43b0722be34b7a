// The names that the user gives to workspaces, tabs and panes. An empty one takes the name away.
import { CodemuxError } from '../../protocol/errors';
import { asTitle } from '../../protocol/text';

export const asName = (typed: string | undefined): string | null => asTitle(typed ?? '') || null;

/** It is a target too, so one like an id would receive what was meant for a pane that has closed. */
export function asPaneName(typed: string | undefined): string | null {
  const name = asName(typed);
  if (!/^w\d+:p\d+$/i.test(name ?? '')) return name;
  throw new CodemuxError('refused', `"${name}" would be taken for a pane's id; choose another name`);
}
