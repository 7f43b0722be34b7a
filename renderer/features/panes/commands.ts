import { startRenaming } from '../../ui/state';
import type { Commands } from '../commands/registry';
import { idAfter, onPane, onTab, onWorkspace } from '../commands/targets';
import { openFind } from '../navigation/FindField';
import { newTab, showPane, showTab, splitPane } from '../navigation/navigation';
import { neighbourOf, type Side } from './neighbours';

const cycleTabs = (step: number) =>
  onTab((machine, { id }, tabs) => {
    const next = idAfter(tabs, id, step);
    if (next) showTab(machine, next);
  });

const moveTab = (step: number) =>
  onTab((machine, tab, tabs) => {
    const index = tabs.indexOf(tab) + step;
    if (tabs[index]) machine.act('tab.move', { tab_id: tab.id, index });
  });

const moveFocus = (side: Side) =>
  onTab((machine, tab) => {
    const neighbour = neighbourOf(tab.root, tab.active_pane_id, side);
    if (neighbour) showPane(machine, neighbour);
  });

export const paneCommands = {
  'tab.new': onWorkspace((machine, { id }) => newTab(machine, id)),
  'tab.rename': onTab((machine, { id }) => startRenaming(machine.scoped(id))),
  'tab.next': cycleTabs(1),
  'tab.previous': cycleTabs(-1),
  'tab.move_left': moveTab(-1),
  'tab.move_right': moveTab(1),
  'pane.split_right': onPane((machine, { id }) => splitPane(machine, id, 'right')),
  'pane.split_down': onPane((machine, { id }) => splitPane(machine, id, 'down')),
  'pane.zoom': onTab(
    (machine, { id, zoomed, root }) =>
      root.type === 'split' && machine.act('tab.zoom', { tab_id: id, zoomed: !zoomed }),
  ),
  'pane.rename': onPane((machine, { id }) => startRenaming(machine.scoped(id))),
  'pane.resume': onPane(
    (machine, pane) => pane.kind === 'terminal' && pane.resume && machine.act('pane.resume', { target: pane.id }),
  ),
  'pane.retry': onPane((machine, { id }) => machine.act('pane.retry', { target: id })),
  'pane.continue_at_reset': onPane((machine, { id, status }) =>
    machine.act('pane.continue_at_reset', { target: id, cancel: status.limit?.continued_by === 'codemux' }),
  ),
  'pane.focus_left': moveFocus('left'),
  'pane.focus_right': moveFocus('right'),
  'pane.focus_up': moveFocus('up'),
  'pane.focus_down': moveFocus('down'),
  'monitor.stop': onPane(
    (machine, { id, status }) => status.monitoring && machine.act('monitor.stop_all', { target: id }),
  ),
  'edit.find': onPane((machine, { id }) => openFind(machine, id)),
} satisfies Commands;
