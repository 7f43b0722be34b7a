// The drivers, by protocol. They are a bundle of their own, which is loaded when the first provider starts.

import { startClaude } from './claude/chat';
import { startCodex } from './codex/chat';
import { startAcp } from './shared/chat/acp';
import type { StartDriver } from './shared/chat/driver';
import type { ChatProtocol } from './shared/manifest';

export const DRIVERS: Record<ChatProtocol, StartDriver> = {
  claude: startClaude,
  codex: startCodex,
  acp: startAcp,
};
