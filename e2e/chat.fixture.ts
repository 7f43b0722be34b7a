// A chat pane, as a user handles it in the window.
import { expect, paneIn } from './harness';
import { answerWith } from './harness/answering';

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
