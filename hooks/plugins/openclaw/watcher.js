// The watches. Each belongs to one chat and one pane, and turns that pane's changes into messages for that chat.
/** @import { Codemux } from './codemux.js' */
/** @import { Outbox } from './outbox.js' */
/** @import { Store } from './store.js' */
/** @import { Agent, Chat, News, Watch } from './types' */
import { isSameChat } from './chats.js';
import { Follower } from './follower.js';
import { conditionOf, newsOf, newsOfExit, newsOfLostCodemux } from './news.js';
import { questionText } from './questions.js';
import { expiryText, fenced, newsText, shorten } from './wording.js';

export class Watcher {
  /** @type {Map<string, Follower>} */
  #followers = new Map();
  /** @type {NodeJS.Timeout | undefined} */
  #expiry;
  #isStopped = false;

  /** @param {Codemux} codemux @param {Store} store @param {Outbox} outbox */
  constructor(codemux, store, outbox) {
    this.codemux = codemux;
    this.store = store;
    this.outbox = outbox;
    this.#expire();
  }

  /** @param {Chat} chat */
  watchesOf(chat) {
    return this.store.watches.filter((watch) => isSameChat(watch.chat, chat));
  }

  /**
   * Takes the place of the chat's earlier watch on that pane.
   * @param {Chat} chat @param {Agent} agent @param {string | null} prompt
   */
  watch(chat, agent, prompt) {
    const earlier = this.watchesOf(chat).filter(({ paneId }) => paneId === agent.pane_id);
    const watch = {
      chat,
      paneId: agent.pane_id,
      agent: agent.agent ?? 'agent',
      occupant: agent.occupant,
      prompt: prompt === null ? (earlier[0]?.prompt ?? null) : shorten(prompt),
      earlierTurn: agent.last_turn?.ended_at ?? null,
      told: conditionOf(agent),
      expiresAt: Date.now() + this.codemux.settings.watchMinutes * 60_000,
    };
    this.#change(earlier, [watch]);
    this.#followers.get(watch.paneId)?.cue();
  }

  /** @param {Watch[]} watches */
  unwatch(watches) {
    this.#change(watches, []);
  }

  async stop() {
    this.#isStopped = true;
    clearTimeout(this.#expiry);
    for (const follower of this.#followers.values()) follower.stop();
    await this.outbox.stop();
    this.store.close();
  }

  /** @param {string} paneId */
  #watchesOn(paneId) {
    return this.store.watches.filter((watch) => watch.paneId === paneId);
  }

  /** @param {string} paneId */
  async #look(paneId) {
    // List the watches first, since one that starts during the read already has newer information.
    const watches = this.#watchesOn(paneId);
    const agent = await this.codemux.agentIn(paneId);
    const pane = agent ? null : await this.codemux.pane(paneId);
    const judged = watches.map((watch) => ({ watch, news: agent ? newsOf(watch, agent) : newsOfExit(pane) }));
    const wantsTail = judged.some(({ news }) => news && !news.withoutTail);
    const shown = wantsTail ? await this.#show(paneId).catch(() => null) : null;
    for (const { watch, news } of judged) {
      if (news) this.#tell(watch, news, news.withoutTail ? null : shown);
      else if (agent && watch.told) this.#replace(watch, [{ ...watch, told: conditionOf(agent) }]);
    }
  }

  /** The pane's question, if it can be answered from here, and else its last lines. @param {string} paneId */
  async #show(paneId) {
    const [question] = await this.codemux.questions(paneId);
    if (question) return questionText(question);
    const tail = await this.codemux.tail(paneId);
    return tail && fenced(tail);
  }

  /** @param {string} paneId */
  #lost(paneId) {
    for (const watch of this.#watchesOn(paneId)) {
      const news = newsOfLostCodemux(watch);
      if (news) this.#tell(watch, news, null);
    }
  }

  /** @param {Watch} watch @param {News} news @param {string | null} shown */
  #tell(watch, news, shown) {
    const rest = news.condition ? [{ ...watch, told: news.condition }] : [];
    this.#replace(watch, rest, newsText(watch, news, shown));
  }

  /**
   * One write moves the watch on and queues its message, so no crash can do one without the other.
   * @param {Watch} watch @param {Watch[]} rest @param {string} [text]
   */
  #replace(watch, rest, text) {
    if (this.#isStopped || !this.store.watches.includes(watch)) return;
    if (text) this.store.outbox.push({ chat: watch.chat, text, expiresAt: watch.expiresAt });
    this.#change([watch], rest);
  }

  #expire() {
    const expired = this.store.watches.filter(({ expiresAt }) => expiresAt <= Date.now());
    if (expired.length > 0) this.#change(expired, []);
    else this.#syncWithStore();
    for (const watch of expired) this.outbox.tryOnce(watch.chat, expiryText(watch));
  }

  /** @param {Watch[]} removed @param {Watch[]} added */
  #change(removed, added) {
    this.store.watches = [...this.store.watches.filter((watch) => !removed.includes(watch)), ...added];
    this.store.save();
    this.#syncWithStore();
  }

  /** Brings the subscriptions, the deliveries and the deadline in line with the store. */
  #syncWithStore() {
    if (this.#isStopped) return;
    const { watches } = this.store;
    for (const [paneId, follower] of this.#followers) {
      if (this.#watchesOn(paneId).length > 0) continue;
      follower.stop();
      this.#followers.delete(paneId);
    }
    for (const { paneId } of watches) {
      if (this.#followers.has(paneId)) continue;
      const follower = new Follower(this.codemux, paneId, {
        look: () => this.#look(paneId),
        lost: () => this.#lost(paneId),
      });
      this.#followers.set(paneId, follower);
    }
    this.outbox.deliver();
    clearTimeout(this.#expiry);
    const next = Math.min(...watches.map(({ expiresAt }) => expiresAt));
    if (watches.length > 0) this.#expiry = setTimeout(() => this.#expire(), next - Date.now());
  }
}
