// Delivers the stored messages: in order within a chat, and again and again until they arrive or expire.
/** @import { Store } from './store.js' */
/** @import { Chat, Logger, Message } from './types' */
import { setTimeout as sleep } from 'node:timers/promises';
import { isSameChat, keyOf } from './chats.js';
import { messageOf } from './failure.js';

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 60_000;

export class Outbox {
  /** Each chat has its own delivery loop, so one that fails delays no other. @type {Map<string, Promise<void>>} */
  #runs = new Map();
  #stopping = new AbortController();

  /**
   * @param {Store} store @param {(chat: Chat, text: string) => Promise<unknown>} send
   * @param {{ timeoutSeconds: number, logger: Logger }} options
   */
  constructor(store, send, { timeoutSeconds, logger }) {
    this.store = store;
    this.send = send;
    this.timeoutSeconds = timeoutSeconds;
    this.logger = logger;
  }

  deliver() {
    for (const { chat } of this.store.outbox) {
      if (!this.#runs.has(keyOf(chat))) this.#runs.set(keyOf(chat), this.#run(chat));
    }
  }

  /** For a message that is not worth keeping. @param {Chat} chat @param {string} text */
  tryOnce(chat, text) {
    this.send(chat, text).catch((error) => this.#warn(chat, error));
  }

  /** @param {Chat} chat */
  waitingFor(chat) {
    return this.store.outbox.filter((message) => isSameChat(message.chat, chat));
  }

  /** Waits for the sends in progress, or the next start would send them again. */
  async stop() {
    this.#stopping.abort();
    await Promise.all(this.#runs.values());
  }

  /** @param {Chat} chat */
  async #run(chat) {
    const { signal } = this.#stopping;
    // Yield, so that `deliver` records this run before it can end.
    await null;
    let retryMs = FIRST_RETRY_MS;
    for (let [message] = this.waitingFor(chat); message && !signal.aborted; [message] = this.waitingFor(chat)) {
      try {
        if (message.expiresAt > Date.now()) await this.#attempt(message);
        else this.#drop(message);
        retryMs = FIRST_RETRY_MS;
      } catch (error) {
        this.#warn(chat, error);
        await sleep(retryMs, null, { signal }).catch(() => {});
        retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
      }
    }
    this.#runs.delete(keyOf(chat));
  }

  /** A send cannot be cancelled, so one that succeeds after its timeout still counts. @param {Message} message */
  #attempt(message) {
    return new Promise((resolve, reject) => {
      const giveUp = () => reject(new Error(`no answer within ${this.timeoutSeconds} s`));
      const timer = setTimeout(giveUp, this.timeoutSeconds * 1000);
      this.send(message.chat, message.text)
        .then(() => resolve(this.#remove(message)), reject)
        .finally(() => clearTimeout(timer));
    });
  }

  /** @param {Message} message */
  #drop(message) {
    this.#warn(message.chat, 'its watch has expired, so it is dropped');
    this.#remove(message);
  }

  /** @param {Message} message */
  #remove(message) {
    this.store.outbox = this.store.outbox.filter((other) => other !== message);
    this.store.save();
  }

  /** @param {Chat} chat @param {unknown} error */
  #warn({ channel, to }, error) {
    this.logger.warn(`codemux: a message for ${channel} ${to} was not delivered: ${messageOf(error)}`);
  }
}
