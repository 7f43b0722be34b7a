import type { Reading, ReadRequest } from '../../../protocol/herdr';
import type { Pane } from '../../panes/pane';
import { type Layout, locate } from '../../workspaces/layout';

const RECENT_LINES = 80;
const MAX_LINES = 1000;

export async function readPane(pane: Pane, layout: Layout, request: ReadRequest): Promise<Reading> {
  const { source, format = 'text' } = request;
  const ids = { pane_id: pane.id, workspace_id: pane.workspaceId, tab_id: locate(layout, pane.id).tab.id };
  const screenOnly = source === 'visible' || source === 'detection';
  const lines = Math.min(request.lines ?? (screenOnly ? MAX_LINES : RECENT_LINES), MAX_LINES);
  const excerpt = await pane.ability('text').read(lines, {
    screenOnly,
    asRows: source !== 'recent_unwrapped',
    styled: format === 'ansi',
  });
  return { ...ids, source, format, revision: 0, ...excerpt };
}
