// Tells Codemux when an approval in OpenClaw opens or closes, so that Codemux need not poll. It never answers one. It
// listens to the gateway only while Codemux is open and answering is on, because OpenClaw treats any listener as a
// place where the user can be asked.
/** @import { Api, Settings } from './types' */
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from './failure.js';
import { open, request } from './socket.js';

const RETRY_MS = 5000;
/** How often to notify Codemux anyway, when this OpenClaw offers no way to listen. */
const POLL_MS = 30_000;

/** @param {Api} api @param {() => void} notify @returns {Promise<() => void>} What stops it. */
async function listen({ config, logger }, notify) {
  try {
    // OpenClaw resolves this name for its plugins.
    const sdk = await import('openclaw/plugin-sdk/gateway-runtime');
    const client = await sdk.createOperatorApprovalsGatewayClient({
      config,
      clientDisplayName: 'Codemux',
      onHelloOk: notify,
      onEvent: ({ event }) => /\.approval\.(requested|resolved)$/.test(event) && notify(),
    });
    client.start();
    return () => client.stop();
  } catch (error) {
    logger.warn(`Codemux cannot hear of approvals, and will look for them instead: ${messageOf(error)}`);
    const timer = setInterval(notify, POLL_MS);
    notify();
    return () => clearInterval(timer);
  }
}

/** Returns when Codemux has gone, or has switched the mode. @param {Api} api @param {Settings} settings @param {AbortSignal} signal */
async function attend(api, settings, signal) {
  const switched = new AbortController();
  const { result, socket } = await open(settings, 'openclaw.attend', {}, () => switched.abort());
  const over = once(socket, 'close', { signal: AbortSignal.any([signal, switched.signal]) }).catch(() => {});
  const notify = () => void request(settings, 'openclaw.changed').catch(() => {});
  const stop = result.answering ? await listen(api, notify) : null;
  await over;
  stop?.();
  socket.destroy();
}

/** @param {Api} api @param {Settings} settings @param {AbortSignal} signal */
export async function reportApprovalChanges(api, settings, signal) {
  while (!signal.aborted) {
    await attend(api, settings, signal).catch(() => sleep(RETRY_MS, null, { signal }).catch(() => {}));
  }
}
