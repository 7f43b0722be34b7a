// The History page's search, which lasts while the page is closed, and which the palette can set.
import { createStore } from 'zustand';
import type { HistoryHit } from '../../../protocol/history';
import { useUi } from '../../ui/state';
import { type Machine, perMachine } from '../machine/machine';

export const searchOf = perMachine(() => createStore(() => ({ text: '', chosen: '' })));

export const keyOf = ({ pane_id, session, index }: HistoryHit): string => `${pane_id}/${session}/${index}`;

export function showHistory(machine: Machine, text: string, hit?: HistoryHit): void {
  searchOf(machine).setState({ text, chosen: hit ? keyOf(hit) : '' });
  useUi.setState({ page: 'history' });
}
