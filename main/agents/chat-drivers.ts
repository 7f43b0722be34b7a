import { definitionOf } from './definitions';
import { builtInManifests } from './manifests';
import type { StartDriver } from './shared/chat/driver';
import { ACP } from './shared/manifest';

/**
 * Loads the driver for a chat protocol. Many agents speak ACP, each with its own extensions, so `dialect` names the
 * agent whose extensions apply. An unknown dialect gives plain ACP.
 */
export async function loadChatDriver(protocol: string, dialect: string): Promise<StartDriver> {
  const owner = builtInManifests().find(
    ({ agent, chat }) => chat?.protocol === protocol && agent === (protocol === ACP ? dialect : protocol),
  );
  return (await (definitionOf(owner?.agent)?.loadChat?.() ?? import('./shared/chat'))).startChat;
}
