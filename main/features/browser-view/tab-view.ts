// Takes the picture of one tab, and gives it the user's input. It uses a CDP session of its own, so that all it has
// turned on ends with that session.
import type { PageFrame, PageInput, PageReport } from '../../../protocol/browser-view';
import type { CdpSession } from '../../browser/cdp';
import { PageHelpers } from './helpers';
import type { StagedFiles } from './staged-files';

/** A lower quality leaves noise around text. A higher one makes each frame slower to send and to decode. */
const JPEG_QUALITY = 80;
/** The width of the frames while only peeks show the page. */
const PEEK_WIDTH = 960;
/** A frame that seems older than this is not late: the clock has been set back. */
const MAX_LATE_SECONDS = 5;

interface Listeners {
  onFrame(frame: PageFrame): void;
  onReport(report: PageReport): void;
}

export class TabView {
  private readonly helpers: PageHelpers;
  private isFullSize: boolean | undefined;

  static async open(root: CdpSession, targetId: string, listeners: Listeners): Promise<TabView> {
    // The root session would take a second attachment to the page for a new tab.
    const own = root.child((await root.send('Target.attachToBrowserTarget')).sessionId);
    const detach = () => root.tell('Target.detachFromTarget', { sessionId: own.id });
    try {
      const { sessionId } = await own.send('Target.attachToTarget', { targetId, flatten: true });
      return new TabView(own.child(sessionId), targetId, detach, listeners);
    } catch (error) {
      detach();
      throw error;
    }
  }

  private constructor(
    private readonly cdp: CdpSession,
    targetId: string,
    private readonly detach: () => void,
    { onFrame, onReport }: Listeners,
  ) {
    this.helpers = new PageHelpers(cdp, targetId, onReport);
    let newest = 0;
    cdp.on('Page.screencastFrame', ({ sessionId, data, metadata: { timestamp = 0, deviceWidth, deviceHeight } }) => {
      // The browser encodes several frames at once, so an older one may come last, and would stay on a still page.
      if (timestamp >= newest || timestamp < newest - MAX_LATE_SECONDS) {
        newest = timestamp;
        onFrame({ data, width: Math.round(deviceWidth), height: Math.round(deviceHeight) });
      }
      cdp.tell('Page.screencastFrameAck', { sessionId });
    });
  }

  stream(isFullSize: boolean): void {
    if (isFullSize === this.isFullSize) return;
    if (this.isFullSize !== undefined) this.cdp.tell('Page.stopScreencast');
    this.isFullSize = isFullSize;
    const maxWidth = isFullSize ? undefined : PEEK_WIDTH;
    // The browser drops frames while it is busy with earlier ones. Without `sendLastFrame`, that may be the page's last.
    this.cdp.tell('Page.startScreencast', { format: 'jpeg', quality: JPEG_QUALITY, maxWidth, sendLastFrame: true });
  }

  /** Does not wait for the page, which may be busy. */
  send(input: PageInput, staged: StagedFiles): void {
    const { cdp, helpers } = this;
    switch (input.type) {
      case 'keyDown':
      case 'keyUp': {
        const type = input.type === 'keyDown' && !input.text ? 'rawKeyDown' : input.type;
        cdp.tell('Input.dispatchKeyEvent', { ...input, type, isKeypad: input.location === 3 });
        break;
      }
      case 'compose': {
        const { text } = input;
        cdp.tell('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
        break;
      }
      case 'insert':
        cdp.tell('Input.insertText', { text: input.text });
        break;
      case 'paste':
        helpers.paste(input.text, staged.take());
        break;
      case 'select':
        helpers.select(input.index);
        break;
      case 'pick':
        helpers.pick(input.value);
        break;
      case 'files':
        helpers.giveFiles(staged.take());
        break;
      default:
        cdp.tell('Input.dispatchMouseEvent', input);
    }
  }

  close(): void {
    this.helpers.stop();
    this.detach();
  }
}
