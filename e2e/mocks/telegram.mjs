// A stand-in for Telegram's Bot API, on loopback: a test speaks as any user, and reads what the bot sent.
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';

const BOT = { id: 123456, is_bot: true, first_name: 'Mock', username: 'mock_bot' };
const MAX_MESSAGE_LENGTH = 4096;

export async function startTelegram() {
  const arrivals = new EventEmitter();
  let updates = [];
  let serial = 0;
  let sent = [];

  const message = (chatId, from, text) => ({
    message_id: ++serial,
    date: Math.floor(Date.now() / 1000),
    chat: { id: chatId, type: chatId > 0 ? 'private' : 'supergroup' },
    from,
    text,
  });

  const methods = {
    getMe: () => BOT,
    getWebhookInfo: () => ({ url: '', pending_update_count: 0 }),
    /** An update comes again until an offset confirms it. */
    async getUpdates({ offset = 0, timeout = 0 }) {
      updates = updates.filter(({ update_id }) => update_id >= offset);
      const signal = AbortSignal.timeout(timeout * 1000);
      if (updates.length === 0) await once(arrivals, 'update', { signal }).catch(() => {});
      return updates;
    },
    sendMessage({ chat_id, text }) {
      if (text.replace(/<[^>]+>/g, '').length > MAX_MESSAGE_LENGTH) throw new Error('message is too long');
      sent.push(message(Number(chat_id), BOT, text));
      return sent.at(-1);
    },
    deleteMessage({ message_id }) {
      sent = sent.filter((each) => each.message_id !== message_id);
    },
    editMessageText({ message_id, text }) {
      const edited = sent.find((each) => each.message_id === message_id);
      return Object.assign(edited, { text });
    },
  };

  const server = createServer(async (request, response) => {
    const method = request.url.split('?')[0].split('/').at(-1);
    telegram.calls.push(method);
    let reply;
    try {
      const params = JSON.parse(Buffer.concat(await request.toArray()).toString() || '{}');
      reply = { ok: true, result: (await methods[method]?.(params)) ?? true };
    } catch (error) {
      reply = { ok: false, error_code: 400, description: `Bad Request: ${error.message}` };
    }
    response.writeHead(reply.error_code ?? 200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const telegram = {
    url: `http://127.0.0.1:${server.address().port}`,
    /** The name of every method that was called. */
    calls: [],
    /** In the user's direct chat with the bot, or in a group, whose id is negative. */
    say(userId, text, chatId = userId) {
      const [command] = text.match(/^\/\w+/) ?? [];
      const entities = command && [{ type: 'bot_command', offset: 0, length: command.length }];
      const said = message(chatId, { id: userId, is_bot: false, first_name: `User ${userId}` }, text);
      updates.push({ update_id: said.message_id, message: { ...said, entities } });
      arrivals.emit('update');
    },
    /** What the bot has sent there, as Telegram's HTML. */
    chat: (chatId) => sent.filter(({ chat }) => chat.id === chatId).map(({ text }) => text),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return telegram;
}
