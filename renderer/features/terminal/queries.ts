// Stops the window's xterm from answering a program's terminal queries. The keeper (the process that holds the
// terminals) answers them, whether or not the terminal is on screen. A second answer would reach the program as typed
// garbage.
import type { IFunctionIdentifier, Terminal } from '@xterm/xterm';

// Reports of the window's size (`CSI t`) are missing because xterm sends none unless `windowOptions` turns them on.
const CSI_QUERIES: IFunctionIdentifier[] = [
  { final: 'c' }, // primary device attributes
  { prefix: '>', final: 'c' }, // secondary device attributes
  { final: 'n' }, // device status, cursor position
  { prefix: '?', final: 'n' }, // their private forms, and the colour scheme
  { intermediates: '$', final: 'p' }, // the state of a mode
  { prefix: '?', intermediates: '$', final: 'p' }, // the state of a private mode
  { prefix: '>', final: 'q' }, // name and version
  { prefix: '?', final: 'u' }, // kitty keyboard flags
];
const SETTING_QUERY: IFunctionIdentifier = { intermediates: '$', final: 'q' };

export function swallowQueries({ parser }: Terminal): void {
  for (const query of CSI_QUERIES) parser.registerCsiHandler(query, () => true);
  parser.registerDcsHandler(SETTING_QUERY, () => true);
}

/**
 * One sequence can both set colours and ask for others, so xterm handles colour queries, and its answers are dropped.
 */
export const isColorReport = (data: string): boolean => /^\x1b\](4;\d+|1[012]);rgb:/.test(data);
