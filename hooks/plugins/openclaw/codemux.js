// What the plugin asks of Codemux.
/** @import { Agent, Pane, Question, Settings } from './types' */
import { codeOf } from './failure.js';
import { open, request } from './socket.js';

const ABSENT = ['not_found', 'pane_not_found', 'agent_not_found'];

/** @param {unknown} error */
export const isAbsence = (error) => ABSENT.includes(String(codeOf(error)));

/** @param {unknown} error */
function nullIfAbsent(error) {
  if (isAbsence(error)) return null;
  throw error;
}

export class Codemux {
  /** @param {Settings} settings */
  constructor(settings) {
    this.settings = settings;
  }

  /** @returns {Promise<Agent[]>} */
  async agents() {
    return (await request(this.settings, 'agent.list')).agents;
  }

  /** Codemux refuses a target that matches several. @param {string} target @returns {Promise<Pane | null>} */
  async pane(target) {
    const entry = await request(this.settings, 'status.get', { target }).catch(nullIfAbsent);
    // An agent outside Codemux has no pane.
    return entry?.pane_id ? entry : null;
  }

  /** @param {string} target @returns {Promise<Agent | null>} */
  async agentIn(target) {
    return (await request(this.settings, 'agent.get', { target }).catch(nullIfAbsent))?.agent ?? null;
  }

  /** @param {string} target @param {string} text @returns {Promise<Agent>} The agent just before Enter. */
  async prompt(target, text) {
    return (await request(this.settings, 'agent.prompt', { target, text })).agent;
  }

  /** Tidied and cut for a small screen. @param {string} target @returns {Promise<string>} */
  async tail(target, lines = this.settings.readLines) {
    return (await request(this.settings, 'pane.text', { target, lines, compact: true })).text;
  }

  /** The pending ones, oldest first. @param {string} [paneId] @returns {Promise<Question[]>} */
  async questions(paneId) {
    /** @type {Question[]} */
    const all = await request(this.settings, 'question.list');
    return all.filter(({ pane_id }) => paneId === undefined || pane_id === paneId);
  }

  /** @param {string} id @param {{ choices?: string[], text?: string }} answer @returns {Promise<string>} It, in words. */
  async answer(id, answer) {
    return (await request(this.settings, 'question.answer', { question_id: id, ...answer })).answer;
  }

  /** @param {string} paneId @param {() => void} onEvent */
  async subscribe(paneId, onEvent) {
    const subscriptions = [{ type: 'pane.agent_status_changed', pane_id: paneId }, { type: 'pane.closed' }];
    return (await open(this.settings, 'events.subscribe', { subscriptions }, onEvent)).socket;
  }
}
