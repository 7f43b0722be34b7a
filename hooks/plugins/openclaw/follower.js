// Keeps a subscription to one pane, whatever becomes of Codemux. An event is only a cue to look at the pane, and so
// is each new connection, which is why nothing that happened in between is missed.
/** @import { Codemux } from './codemux.js' */
import { setTimeout as sleep } from 'node:timers/promises';
import { isAbsence } from './codemux.js';

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 5000;
/** A status comes a moment before its question or last words, and before the screen that shows them. */
const SETTLE_MS = 250;
/** So many request timeouts are more than a restart takes. */
const TIMEOUTS_UNTIL_LOST = 6;

export class Follower {
  #stopping = new AbortController();
  #isCued = false;
  #wake = () => {};
  /** @type {number | null} */
  #failingSince = null;
  #retryMs = FIRST_RETRY_MS;

  /**
   * @param {Codemux} codemux @param {string} paneId
   * @param {{ look(): Promise<void>, lost(): void }} listener
   */
  constructor(codemux, paneId, listener) {
    this.codemux = codemux;
    this.paneId = paneId;
    this.listener = listener;
    void this.#follow();
  }

  cue() {
    this.#isCued = true;
    this.#wake();
  }

  stop() {
    this.#stopping.abort();
    this.#wake();
  }

  async #follow() {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      try {
        await this.#listen();
      } catch (error) {
        // A closed pane takes no subscription, and a look tells its chats so.
        if (isAbsence(error)) await this.listener.look().catch(() => {});
        else this.#noteFailure();
      }
      await sleep(this.#retryMs, null, { signal }).catch(() => {});
      this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
    }
  }

  /** Returns when the connection is over. */
  async #listen() {
    const socket = await this.codemux.subscribe(this.paneId, () => this.cue());
    const isOver = () => socket.destroyed || this.#stopping.signal.aborted;
    socket.on('close', () => this.#wake());
    this.cue();
    try {
      while (!isOver()) {
        if (this.#isCued) await this.#look();
        else await new Promise((resolve) => (this.#wake = () => resolve(null)));
      }
    } finally {
      socket.destroy();
    }
  }

  async #look() {
    await sleep(SETTLE_MS);
    this.#isCued = false;
    await this.listener.look();
    this.#failingSince = null;
    this.#retryMs = FIRST_RETRY_MS;
  }

  #noteFailure() {
    this.#failingSince ??= performance.now();
    const patienceMs = TIMEOUTS_UNTIL_LOST * this.codemux.settings.requestTimeoutSeconds * 1000;
    if (performance.now() - this.#failingSince >= patienceMs) this.listener.lost();
  }
}
