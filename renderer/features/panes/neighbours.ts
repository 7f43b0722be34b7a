import type { SplitNode } from '../../../protocol/layout';

export type Side = 'left' | 'right' | 'up' | 'down';

/** The position of each edge, as a fraction of the tab's size. */
type Box = Record<Side, number>;

const OPPOSITE: Record<Side, Side> = { left: 'right', right: 'left', up: 'down', down: 'up' };

function boxesOf(node: SplitNode, box: Box): [string, Box][] {
  if (node.type === 'pane') return [[node.pane_id, box]];
  const end = node.direction;
  const start = OPPOSITE[end];
  const cut = box[start] + (box[end] - box[start]) * node.ratio;
  return [...boxesOf(node.first, { ...box, [end]: cut }), ...boxesOf(node.second, { ...box, [start]: cut })];
}

/** The pane that shares most of this pane's edge on that side. */
export function neighbourOf(root: SplitNode, paneId: string, side: Side): string | undefined {
  const boxes = new Map(boxesOf(root, { left: 0, right: 1, up: 0, down: 1 }));
  const from = boxes.get(paneId);
  if (!from) return undefined;
  const [start, end] = side === 'left' || side === 'right' ? (['up', 'down'] as const) : (['left', 'right'] as const);
  const shared = (box: Box) => Math.min(box[end], from[end]) - Math.max(box[start], from[start]);
  return [...boxes]
    .filter(([, box]) => box[OPPOSITE[side]] === from[side] && shared(box) > 0)
    .sort(([, a], [, b]) => shared(b) - shared(a))[0]?.[0];
}
