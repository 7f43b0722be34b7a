// One place in a window that shows a workspace's page: a pane or a peek.
import type { PageFrame, PageInput, PageReport } from '../../../protocol/browser-view';
import type { Metrics } from '../../browser/tab';
import type { Connection } from '../../system/rpc/connection';
import { StagedFiles } from './staged-files';

/** With two, one frame travels while the other is drawn. More would only add delay on a slow link. */
const FRAMES_IN_FLIGHT = 2;
/** As long as a browser lets a page open a chooser or write to the clipboard after a click or a key. */
const GESTURE_LASTS_MS = 5000;
const GESTURES: PageInput['type'][] = ['mousePressed', 'mouseReleased', 'keyDown'];
const NEEDS_NO_GESTURE: PageReport['type'][] = ['pointer', 'focus'];

export class Viewer {
  readonly staged = new StagedFiles();
  /** The size that a pane has for the page. A peek has none. */
  room: Metrics | undefined;
  private unacknowledged = 0;
  private nextFrame: PageFrame | undefined;
  private gestureAt = -Infinity;

  constructor(
    readonly id: string,
    readonly window: Pick<Connection, 'send'>,
    readonly workspaceId: string,
  ) {}

  /** Replaces a frame that has not been sent yet. */
  show(frame: PageFrame | undefined): void {
    this.nextFrame = frame;
    if (!frame || this.unacknowledged >= FRAMES_IN_FLIGHT) return;
    this.nextFrame = undefined;
    this.unacknowledged++;
    this.window.send({ event: 'browser_view.frame', data: { view_id: this.id, ...frame } });
  }

  acknowledge(): void {
    this.unacknowledged = Math.max(0, this.unacknowledged - 1);
    this.show(this.nextFrame);
  }

  noteInput({ type }: PageInput): void {
    if (GESTURES.includes(type)) this.gestureAt = performance.now();
  }

  /** Neither a page by itself nor an agent's click may open a menu in the window, or write to the user's clipboard. */
  report(report: PageReport): void {
    if (NEEDS_NO_GESTURE.includes(report.type) || performance.now() - this.gestureAt < GESTURE_LASTS_MS)
      this.window.send({ event: 'browser_view.report', data: { view_id: this.id, report } });
  }
}
