// Which chat a request came from, and how to write to it later.
/** @import { Api, Chat, Route, Settings } from './types' */
import { execFile } from 'node:child_process';

const WEB_CHAT = 'webchat';

/**
 * Telegram's direct messages share their session with the web chat, so a session alone names no chat.
 * @param {Route} route @returns {Chat | null} Null where nobody can be written to, as in a scheduled run.
 */
export function chatAt({ channel, to, accountId, threadId, sessionKey }) {
  if (channel === WEB_CHAT) return sessionKey ? { channel, to: sessionKey } : null;
  return channel && to ? { channel, to, accountId, threadId: threadId?.toString() } : null;
}

/** Commands and tools spell one address in two ways. @param {Chat} chat */
export const keyOf = ({ channel, to, accountId = 'default', threadId }) =>
  JSON.stringify([channel, accountId, to.replace(`${channel}:`, ''), threadId]);

/** @param {Chat} one @param {Chat} other */
export const isSameChat = (one, other) => keyOf(one) === keyOf(other);

/**
 * The web chat has no adapter, and the gateway takes no requests from a plugin.
 * @param {Settings} settings @param {string} sessionKey @param {string} message
 */
const inject = ({ openclawCommand, deliveryTimeoutSeconds }, sessionKey, message) =>
  new Promise((resolve, reject) => {
    const timeout = Math.ceil(deliveryTimeoutSeconds * 1000);
    const params = JSON.stringify({ sessionKey, message });
    const args = ['gateway', 'call', 'chat.inject', '--params', params, '--timeout', String(timeout), '--json'];
    execFile(openclawCommand, args, { timeout }, (error, stdout, stderr) => {
      if (!error) return resolve(null);
      // The error's own message repeats the arguments, and with them the pane's text.
      const said = error.code === 'ENOENT' ? 'it was not found; set openclawCommand' : (stdout + stderr).trim();
      reject(new Error(`${openclawCommand} failed: ${said || (error.signal ?? error.code)}`));
    }).stdin?.end();
  });

/** @param {Api} api @param {Settings} settings @param {Chat} chat @param {string} text */
export async function sendTo(api, settings, { channel, ...address }, text) {
  if (channel === WEB_CHAT) return inject(settings, address.to, text);
  const adapter = await api.runtime.channel.outbound.loadAdapter(channel);
  if (!adapter?.sendText) throw new Error(`OpenClaw cannot send to ${channel}`);
  return adapter.sendText({ cfg: api.config, ...address, text });
}
