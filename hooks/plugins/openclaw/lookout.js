// Tells Codemux when an approval comes or goes, so that it need not poll. It resolves none. It listens to the gateway
// only while Codemux is open and answering is on, since OpenClaw takes a listener for somewhere to ask.
/** @import { Api, Settings } from './types' */
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from './failure.js';
import { open, request } from './socket.js';

const RETRY_MS = 5000;
/** Only for an OpenClaw that has no way to listen. */
const BLIND_CUE_MS = 30_000;

/** @param {Api} api @param {() => void} cue @returns {Promise<() => void>} What stops it. */
async function listen({ config, logger }, cue) {
  try {
    // OpenClaw resolves this name for its plugins.
    const sdk = await import('openclaw/plugin-sdk/gateway-runtime');
    const client = await sdk.createOperatorApprovalsGatewayClient({
      config,
      clientDisplayName: 'Codemux',
      onHelloOk: cue,
      onEvent: ({ event }) => /\.approval\.(requested|resolved)$/.test(event) && cue(),
    });
    client.start();
    return () => client.stop();
  } catch (error) {
    logger.warn(`Codemux cannot hear of approvals, and will look for them instead: ${messageOf(error)}`);
    const timer = setInterval(cue, BLIND_CUE_MS);
    cue();
    return () => clearInterval(timer);
  }
}

/** Returns when Codemux has gone, or has switched the mode. @param {Api} api @param {Settings} settings @param {AbortSignal} signal */
async function attend(api, settings, signal) {
  const switched = new AbortController();
  const { result, socket } = await open(settings, 'openclaw.attend', {}, () => switched.abort());
  const over = once(socket, 'close', { signal: AbortSignal.any([signal, switched.signal]) }).catch(() => {});
  const cue = () => void request(settings, 'openclaw.changed').catch(() => {});
  const stop = result.answering ? await listen(api, cue) : null;
  await over;
  stop?.();
  socket.destroy();
}

/** @param {Api} api @param {Settings} settings @param {AbortSignal} signal */
export async function keepLookout(api, settings, signal) {
  while (!signal.aborted) {
    await attend(api, settings, signal).catch(() => sleep(RETRY_MS, null, { signal }).catch(() => {}));
  }
}
