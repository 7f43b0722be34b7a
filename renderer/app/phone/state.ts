import { create } from 'zustand';
import type { PhoneView } from '../../../protocol/remote';
import type { Credentials } from '../../features/device/credentials';

interface PhoneState {
  credentials: Credentials | null;
  revoked: boolean;
  /** Null whenever the line is not known to be live, so that nothing stale can be drawn. */
  view: PhoneView | null;
  /** The line has failed, and is not just being opened. */
  lost: boolean;
  /** Why the last thing that the user did had no effect. */
  failure: string | null;
}

export const BLANK = { revoked: false, view: null, lost: false, failure: null };

export const usePhone = create<PhoneState>(() => ({ ...BLANK, credentials: null }));
