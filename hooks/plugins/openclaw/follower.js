// Keeps a subscription to one pane, and reconnects when Codemux restarts. Each event and each new connection only
// triggers a fresh read of the pane, so nothing that happened in between is missed.
/** @import { Codemux } from './codemux.js' */
import { setTimeout as sleep } from 'node:timers/promises';
import { isAbsence } from './codemux.js';

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 5000;
/** Wait this long before reading, since a status changes just before its question, last message and screen do. */
const SETTLE_MS = 250;
/** Codemux counts as gone after this many request timeouts, which is longer than a restart takes. */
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
        // A closed pane cannot be subscribed to. Reading it tells its chats that it has closed.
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
