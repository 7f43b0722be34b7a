import { create } from 'zustand';
import type { PhoneView } from '../../../protocol/remote';
import type { Credentials } from '../../features/device/credentials';

interface PhoneState {
  credentials: Credentials | null;
  revoked: boolean;
  /** Null whenever the connection is not known to be open, so that nothing stale can be drawn. */
  view: PhoneView | null;
  /** True after the connection has failed. False while it is being opened for the first time. */
  lost: boolean;
  /** The error of the user's last action, if that failed. */
  failure: string | null;
  /** Counts the `undo` events, after each of which the note for an agent may differ. */
  undoEvents: number;
}

export const INITIAL = { revoked: false, view: null, lost: false, failure: null };

export const usePhone = create<PhoneState>(() => ({ ...INITIAL, credentials: null, undoEvents: 0 }));
