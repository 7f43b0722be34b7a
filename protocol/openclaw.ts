// What Codemux's plugin in OpenClaw calls, so that approvals need no polling.
import { action, returning } from './method-parts';

export interface OpenclawMode {
  /** The user wants OpenClaw's approvals as questions. */
  answering: boolean;
}

export const openclawMethods = {
  /**
   * The caller promises to call `openclaw.changed` at each change while it stays connected. An `openclaw` event follows
   * each change of mode.
   */
  'openclaw.attend': returning<OpenclawMode>()({}),
  /** An approval has come or gone, so Codemux lists them again. */
  'openclaw.changed': action({}),
};
