// A pane that shows its workspace's browser. The browser belongs to the workspace, so the pane has no process of its own.
import type { BrowserPaneView } from '../../../protocol/view';
import { Pane } from '../pane';

export class BrowserPane extends Pane {
  readonly kind = 'browser';
  readonly isLive = true;
  readonly pid = null;
  protected readonly abilities = {};

  view(): BrowserPaneView {
    return { kind: this.kind, ...this.commonView(null) };
  }

  async start(): Promise<void> {}

  restore(): void {}

  async reopen(): Promise<void> {}

  async currentFolder(): Promise<string> {
    return this.cwd;
  }

  running(): string[] {
    return [];
  }

  async shutDown(): Promise<void> {
    this.fields.closed = true;
  }

  protected savedResumable() {
    return null;
  }

  protected pollProcesses(): void {}

  protected async dispose(): Promise<void> {}
}
