// Keeps herdr's agents on the bus for as long as the setting says so.
import type { Manifests } from '../../agents/manifests';
import type { SettingsFile } from '../../system/settings/settings-file';
import type { BusFolder } from './folder';
import { mirror, syncHerdr } from './herdr';

/** herdr has no subscription to all panes, and one question on its socket costs little. */
const EVERY_MS = 2000;

/** Gives the function that stops it. */
export function keepHerdrInSync(
  bus: BusFolder,
  settings: SettingsFile,
  environment: Promise<NodeJS.ProcessEnv>,
  manifests: Manifests,
): () => void {
  let timer: NodeJS.Timeout | undefined;
  let isRunning = false;
  let isStopped = false;

  // A herdr that is not running is no fault: it just has no agents.
  async function sync(): Promise<void> {
    if (!settings.current.sync_herdr) {
      isRunning = false;
      return mirror(bus, [], manifests).catch(() => {});
    }
    await syncHerdr(bus, await environment, manifests, { mayRunCommand: false }).catch(() => {});
    if (!isStopped) timer = setTimeout(sync, EVERY_MS);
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
