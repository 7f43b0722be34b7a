// A chat pane, as a user handles it in the window.
import { test as base, expect, paneIn } from './harness';
import { answerWith } from './harness/answering';
import { installScriptedChat } from './stand-ins';

export class ChatOnScreen {
  constructor(page, id) {
    this.page = page;
    this.id = id;
    this.pane = paneIn(page, id);
    this.transcript = this.pane.getByRole('region', { name: 'Transcript' });
    this.composer = this.pane.getByTestId('composer');
    this.field = this.composer.getByRole('textbox');
    this.request = this.pane.getByTestId('request');
  }

  /** Those that are drawn, of one type. */
  items(type) {
    return this.pane.locator(`[data-item="${type}"]`);
  }

  button(name) {
    return this.pane.getByRole('button', { name, exact: true });
  }

  async send(text) {
    await this.field.fill(text);
    await this.field.press('Enter');
    await expect(this.field).toHaveValue('');
  }

  async answer(choice) {
    await expect(async () => {
      await answerWith(this.request.locator(`[data-choice="${choice}"]`));
      await expect(this.request).toBeHidden({ timeout: 3000 });
    }).toPass({ timeout: 30_000 });
  }
}

export const test = base.extend({
  page: async ({ codemux, window }, use) => {
    installScriptedChat(codemux);
    codemux.write('.codemux/settings.json', JSON.stringify({ version: 1, drawing: 'dom' }));
    await use(await window.open());
  },

  /** Puts a chat with the scripted agent on screen, with these items from an earlier day. */
  openChat: async ({ codemux, page }, use) => {
    await use(async (items = []) => {
      const { pane_id } = await codemux.call('workspace.create', { path: codemux.project, chat: 'scripted' });
      const { terminal_id } = (await codemux.call('window.attach')).panes.find(({ id }) => id === pane_id);
      const lines = [{ version: 1 }, ...items.map((item, index) => ({ item: { id: `old-${index}`, at: 0, ...item } }))];
      const file = `.codemux/chats/${terminal_id}/transcript.jsonl`;
      codemux.write(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
      await codemux.call('pane.activate', { target: pane_id });
      const chat = new ChatOnScreen(page, pane_id);
      await expect(chat.field).toBeFocused();
      return chat;
    });
  },
});

export const said = (text) => ({ type: 'assistant', text });

export const ran = (subject, output, more = {}) => ({
  ...{ type: 'tool', verb: 'Run', subject, output, edits: [], state: 'done', ended_at: 0 },
  ...more,
});
