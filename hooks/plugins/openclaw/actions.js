// What a chat can ask for, by a command or through a tool. Each action returns its answer as text.
/** @import { Codemux } from './codemux.js' */
/** @import { Agent, Chat } from './types' */
/** @import { Watcher } from './watcher.js' */
import { codeOf, messageOf, Refusal } from './failure.js';
import { agentText, fenced, lines, nameOf, quote, watchText } from './wording.js';

export const MAX_READ_LINES = 400;

/** @param {unknown} error */
export const failureText = (error) => (error instanceof Refusal ? error.message : `Failed: ${quote(messageOf(error))}`);

export class Actions {
  /** @param {Codemux} codemux @param {Watcher | undefined} watcher Only in the gateway. @param {Chat | null} chat */
  constructor(codemux, watcher, chat) {
    this.codemux = codemux;
    this.watching = watcher && chat ? { watcher, chat } : null;
  }

  async list() {
    return (await this.codemux.agents()).map(agentText).join('\n\n') || 'No agent is running in Codemux.';
  }

  /** @param {string} [target] */
  async status(target) {
    if (target === undefined) return this.#overview();
    const agent = await this.#agent(target);
    const watches = this.#watches().filter(({ paneId }) => paneId === agent.pane_id);
    return lines([agentText(agent), agent.cwd && `Folder: ${quote(agent.cwd)}`, ...watches.map(watchText)]);
  }

  /** @param {string} [target] */
  async read(target, count = this.codemux.settings.readLines) {
    if (!Number.isInteger(count) || count < 1 || count > MAX_READ_LINES) {
      throw new Refusal(`Ask for 1 to ${MAX_READ_LINES} lines.`);
    }
    const paneId = await this.#pane(target);
    const tail = await this.codemux.tail(paneId, count);
    return tail ? `**${paneId}**\n${fenced(tail)}` : `${paneId} shows nothing.`;
  }

  /** @param {string} [target] */
  async watch(target) {
    const agent = await this.#agent(target);
    return lines([agentText(agent), this.#watch(agent, null)]);
  }

  /** Works while Codemux is closed, given a pane's id or nothing. @param {string} [target] */
  async unwatch(target) {
    const isWatchedId = this.#watches().some(({ paneId }) => paneId === target);
    const wanted = target === undefined || isWatchedId ? target : await this.#pane(target);
    const watches = this.#watches().filter(({ paneId }) => wanted === undefined || paneId === wanted);
    if (watches.length === 0) return `This chat was not watching ${wanted ?? 'anything'}.`;
    this.watching?.watcher.unwatch(watches);
    return `Stopped watching ${watches.map(({ paneId, agent }) => nameOf(paneId, agent)).join(', ')}.`;
  }

  /** @param {string | undefined} target @param {string} prompt */
  async send(target, prompt) {
    if (prompt.trim() === '') throw new Refusal('The prompt is empty, so nothing was sent.');
    const { pane_id: paneId } = await this.#agent(target);
    const agent = await this.codemux.prompt(paneId, prompt).catch((error) => {
      const mayHaveArrived = codeOf(error) === 'unanswered';
      const outcome = mayHaveArrived ? `It may have arrived; see \`/codemux read ${paneId}\`.` : '';
      throw new Refusal(lines([`The prompt for ${paneId} failed: ${quote(messageOf(error))}`, outcome]));
    });
    return `Sent to ${nameOf(paneId, agent.agent)}. ${this.#watch(agent, prompt)}`;
  }

  /** @param {string} [target] Without one, the only agent that runs. */
  async #pane(target) {
    if (target !== undefined) {
      const pane = await this.codemux.pane(target);
      if (pane) return pane.pane_id;
      throw new Refusal(`No pane, name or agent matches ${quote(target)}. See \`/codemux list\`.`);
    }
    const running = await this.codemux.agents();
    const [only, another] = running;
    if (!only) throw new Refusal('No agent is running in Codemux.');
    if (!another) return only.pane_id;
    throw new Refusal([`${running.length} agents are running, so name one.`, ...running.map(agentText)].join('\n\n'));
  }

  /** @param {string} [target] */
  async #agent(target) {
    const paneId = await this.#pane(target);
    const agent = await this.codemux.agentIn(paneId);
    if (agent) return agent;
    throw new Refusal(`No agent is running in ${paneId}.`);
  }

  #watches() {
    return this.watching?.watcher.watchesOf(this.watching.chat) ?? [];
  }

  /** @param {Agent} agent @param {string | null} prompt */
  #watch(agent, prompt) {
    if (!this.watching) return 'It is not watched, since there is no chat to tell.';
    this.watching.watcher.watch(this.watching.chat, agent, prompt);
    return lines(['This chat will hear when it finishes, needs input, fails or exits.', this.#storeWarning()]);
  }

  #storeWarning() {
    const trouble = this.watching?.watcher.store.trouble;
    return trouble && `Watches will not outlast a restart: ${quote(trouble)}`;
  }

  async #overview() {
    const waiting = this.watching?.watcher.outbox.waitingFor(this.watching.chat).length;
    const reach = await this.codemux
      .agents()
      .then((agents) => `Codemux is running. Agents: ${agents.length}.`, failureText);
    return lines([
      reach,
      lines(this.#watches().map(watchText)) || 'This chat watches nothing.',
      waiting && `Messages not yet delivered here: ${waiting}.`,
      this.#storeWarning(),
    ]);
  }
}
