// A window on another machine's Codemux, as `codemux connect` opens it.
import type { Settings } from './settings';

export interface LinkState {
  /** The other machine's name, as the user typed it. */
  host: string;
  /** Why the link is down, with the remedy where there is one. Null while it is up. */
  problem: string | null;
}

/**
 * Another machine's key bindings, without the one for Paste. By binding Paste to a common key, the other machine could
 * read this machine's clipboard.
 */
export const foreignKeys = ({ 'edit.paste': _, ...keys }: Settings['keys']): Settings['keys'] => keys;
