// The order in which saved panes get new terminals: at once for those on screen, and one by one for the rest.
import { Queue } from '../system/queue';
import type { LayoutStore } from './layout-store';

export class StartOrder {
  private readonly hidden = new Queue();

  /** Hidden panes wait for `firstPaint`, unless the user goes to them. */
  constructor(
    private readonly layout: Pick<LayoutStore, 'current' | 'changed'>,
    firstPaint: Promise<unknown>,
  ) {
    void this.hidden.run(() => firstPaint);
  }

  schedule(workspaceId: string, start: () => Promise<void>): Promise<void> {
    return new Promise((resolve, reject) => {
      let started: Promise<void> | undefined;
      const startOnce = () => {
        stopFollowing();
        started ??= start().then(resolve, reject);
        return started;
      };
      const startIfShown = () => this.layout.current.active_workspace_id === workspaceId && startOnce();
      const stopFollowing = this.layout.changed.on(startIfShown);
      startIfShown();
      void this.hidden.run(startOnce);
    });
  }
}
