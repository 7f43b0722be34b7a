// The drivers, by protocol. They are a bundle of their own, which is loaded when the first provider starts.
import type { ChatProtocol } from '../../agents/manifest';
import type { StartDriver } from '../driver';
import { startAcp } from './acp';
import { startClaude } from './claude';
import { startCodex } from './codex';

export const DRIVERS: Record<ChatProtocol, StartDriver> = {
  claude: startClaude,
  codex: startCodex,
  acp: startAcp,
};
