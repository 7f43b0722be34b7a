// Keeps the agents of herdr, another agent multiplexer, on the bus while the setting `sync_herdr` is on.
import type { Manifests } from '../../agents/manifests';
import type { SettingsFile } from '../../system/settings/settings-file';
import type { BusFolder } from './folder';
import { mirror, syncHerdr } from './herdr';

/** This polls, because herdr has no subscription to all panes, and one request on its socket is cheap. */
const POLL_MS = 2000;

/** Returns the function that stops the sync. */
export function keepHerdrInSync(
  bus: BusFolder,
  settings: SettingsFile,
  environment: Promise<NodeJS.ProcessEnv>,
  manifests: Manifests,
): () => void {
  let timer: NodeJS.Timeout | undefined;
  let isRunning = false;
  let isStopped = false;

  // Errors are ignored: a herdr that is not running simply has no agents.
  async function sync(): Promise<void> {
    if (!settings.current.sync_herdr) {
      isRunning = false;
      return mirror(bus, [], manifests).catch(() => {});
    }
    await syncHerdr(bus, await environment, manifests, { mayRunCommand: false }).catch(() => {});
    if (!isStopped) timer = setTimeout(sync, POLL_MS);
  }

  function start(): void {
    if (isRunning || !settings.current.sync_herdr) return;
    isRunning = true;
    void sync();
  }

  start();
  const unsubscribe = settings.changed.on(start);
  return () => {
    unsubscribe();
    isStopped = true;
    clearTimeout(timer);
  };
}
