// What Codemux's plugin in OpenClaw calls, so that approvals need no polling.
import { action, returning } from './method-parts';

export interface OpenclawMode {
  /** The user wants OpenClaw's approvals as questions. */
  answering: boolean;
}

export const openclawMethods = {
  /**
   * Registers the plugin, which promises to call `openclaw.changed` whenever OpenClaw's approvals change, for as long
   * as it stays connected. The plugin gets an `openclaw` event whenever the user turns `answering` on or off.
   */
  'openclaw.attend': returning<OpenclawMode>()({}),
  /** An approval has come or gone, so Codemux lists them again. */
  'openclaw.changed': action({}),
};
