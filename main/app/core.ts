// Puts the app together, without a window. The desktop app and `codemux serve` both start from here.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Host } from '../features/host';
import { controlSocket } from '../system/home';
import { listenForCommands } from './carriers/control-socket';
import { startFeatures } from './features';
import { RunningFeatures } from './running-features';
import { startServices } from './services';
import type { Startup } from './startup';

/** The control socket opens once the agents' hooks are in place, or after this long if a slow login shell delays that. */
const MAX_HOOK_SETUP_MS = 2000;

/** `listening` resolves once the control socket answers. */
export async function startCore(startup: Startup, host: Host) {
  const { paths, shutdown } = startup;
  const features = new RunningFeatures(shutdown);
  const services = await startServices(startup, host, features);
  const provided = await startFeatures(services, features);

  const listening = Promise.race([services.environment, sleep(MAX_HOOK_SETUP_MS)]).then(() =>
    listenForCommands(controlSocket(paths.home), services.connect),
  );
  shutdown.add(async () => (await listening.catch(() => null))?.());
  return { ...services, ...provided, listening, stop: (options: { end: boolean }) => shutdown.run(options) };
}
