// Which chat a request came from, and how to write to it later.
/** @import { Api, Chat, Route, Settings } from './types' */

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
 * The web chat has no adapter, so the plugin calls the gateway as its command line would. It does so in this process,
 * because other users of the machine can read a command's arguments.
 * @param {Settings} settings @param {string} sessionKey @param {string} message
 */
async function writeToWebChat({ deliveryTimeoutSeconds }, sessionKey, message) {
  const { callGatewayFromCli } = await import('openclaw/plugin-sdk/gateway-runtime');
  const timeout = String(Math.ceil(deliveryTimeoutSeconds * 1000));
  return callGatewayFromCli('chat.inject', { timeout, json: true }, { sessionKey, message });
}

/** @param {Api} api @param {Settings} settings @param {Chat} chat @param {string} text */
export async function sendTo(api, settings, { channel, ...address }, text) {
  if (channel === WEB_CHAT) return writeToWebChat(settings, address.to, text);
  const adapter = await api.runtime.channel.outbound.loadAdapter(channel);
  if (!adapter?.sendText) throw new Error(`OpenClaw cannot send to ${channel}`);
  return adapter.sendText({ cfg: api.config, ...address, text });
}
