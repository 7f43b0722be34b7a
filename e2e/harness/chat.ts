// A chat pane, driven over the socket as a window would drive it.
import { expect } from './expect';

const SLOW_POLL = { intervals: [50], timeout: 60_000 };

export class Chat {
  constructor(codemux, pane) {
    this.codemux = codemux;
    this.pane = pane;
  }

  /** Opens a chat in a new workspace. Its agent may still be starting. */
  static async open(codemux, kind, more = {}) {
    const { pane_id } = await codemux.call('workspace.create', { path: codemux.project, chat: kind, ...more });
    return new Chat(codemux, pane_id);
  }

  /** Calls one of the `chat.*` methods, such as `interrupt` or `retry`. */
  call(method, params = {}) {
    return this.codemux.call(`chat.${method}`, { pane_id: this.pane, ...params });
  }

  submit(text) {
    return this.call('submit', { text });
  }

  /** Sends a prompt, and returns the pane's entry once the turn has ended or needs the user. */
  turn(text) {
    return this.codemux.call('pane.send', { target: this.pane, text, wait: true });
  }

  until(...statuses) {
    return this.codemux.call('status.wait', { target: this.pane, until: statuses, timeout_ms: SLOW_POLL.timeout });
  }

  async state() {
    return (await this.call('attach')).state;
  }

  async items(type) {
    return (await this.call('attach')).items.filter((item) => !type || item.type === type);
  }

  expectState(expected) {
    return expect.poll(() => this.state(), SLOW_POLL).toMatchObject(expected);
  }

  expectText(expected) {
    return this.codemux.expectText(this.pane, expected, SLOW_POLL);
  }

  /** Waits for the chat's oldest pending question. */
  async question() {
    const find = async () => (await this.codemux.call('question.list')).find(({ pane_id }) => pane_id === this.pane);
    await expect.poll(find, SLOW_POLL).toBeDefined();
    return find();
  }

  async answer(choice, text) {
    const { id } = await this.question();
    return this.codemux.call('question.answer', { question_id: id, choices: choice ? [choice] : [], text });
  }

  /** The pid of the chat's agent, or null while none runs. */
  async pid() {
    return (await this.codemux.pane(this.pane)).pid;
  }

  /** The statuses that the pane has shown since the app started, in order. */
  async statuses() {
    const shown = (await this.codemux.evidence(this.pane)).map(({ status }) => status);
    return shown.filter((status, index) => status !== (shown[index - 1] ?? 'idle'));
  }
}
