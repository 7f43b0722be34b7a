// One view's link to its page in the core: it draws the frames that arrive, and sends input and files.
import type { PageFrame, PageInput, PageReport, Size } from '../../../protocol/browser-view';
import { messageOf } from '../../../protocol/errors';
import { MAX_UPLOAD_BYTES, UPLOAD_PART_CHARS, UPLOAD_TOO_LARGE } from '../../../protocol/limits';
import { base64Of, blobOf } from '../../ui/base64';
import { IS_MAC } from '../../ui/platform';
import { reportFailure } from '../../ui/state';
import type { Machine } from '../machine/machine';
import type { Macs } from './page-input';

const UPLOAD_PART_BYTES = (UPLOAD_PART_CHARS / 4) * 3;
/** A whole scale keeps the page's pixels aligned. A screen between two of them gets the sharper one. */
const screenScale = () => Math.min(3, Math.ceil(devicePixelRatio - 0.01));

let lastId = 0;

export class RemotePage {
  readonly macs: Macs;
  private readonly view_id = `view${++lastId}`;
  private drawing = Promise.resolve();

  constructor(
    private readonly machine: Machine,
    private readonly workspace_id: string,
  ) {
    this.macs = { window: IS_MAC, browser: machine.view.host.platform === 'darwin' };
  }

  /** Draws until `signal` aborts. With `room`, the page is kept at that element's size. */
  show(canvas: HTMLCanvasElement, room: Element | null, onDrawn: (viewport: Size) => void, signal: AbortSignal): void {
    const { machine, workspace_id, view_id } = this;
    const attach = () => {
      const { width = 0, height = 0 } = room?.getBoundingClientRect() ?? {};
      const size = { width: Math.max(1, Math.floor(width)), height: Math.max(1, Math.floor(height)) };
      const fitted = room ? { ...size, scale: screenScale() } : undefined;
      machine.client.tell('browser_view.attach', { workspace_id, view_id, room: fitted });
    };
    const followDensity = () =>
      matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener(
        'change',
        () => {
          attach();
          followDensity();
        },
        { once: true, signal },
      );
    const draw = async ({ data, width, height }: PageFrame) => {
      const bitmap = await createImageBitmap(blobOf(data, 'image/jpeg'));
      if (canvas.width !== bitmap.width) canvas.width = bitmap.width;
      if (canvas.height !== bitmap.height) canvas.height = bitmap.height;
      canvas.getContext('bitmaprenderer', { alpha: false })?.transferFromImageBitmap(bitmap);
      onDrawn({ width, height });
    };
    machine.on(
      'browser_view.frame',
      (frame) => {
        if (frame.view_id !== view_id) return;
        const acknowledge = () => machine.client.tell('browser_view.ack', { view_id });
        this.drawing = this.drawing.then(() => draw(frame)).then(acknowledge, acknowledge);
      },
      signal,
    );

    // The observer also reports the first size, once the splits around the pane have been laid out.
    const observer = new ResizeObserver(attach);
    if (room) observer.observe(room);
    else attach();
    followDensity();
    signal.addEventListener('abort', () => {
      observer.disconnect();
      machine.client.tell('browser_view.detach', { view_id });
    });
  }

  onReport(listener: (report: PageReport) => void, signal: AbortSignal): void {
    this.machine.on(
      'browser_view.report',
      ({ view_id, report }) => view_id === this.view_id && listener(report),
      signal,
    );
  }

  send(input: PageInput): void {
    this.machine.client.tell('browser_view.input', { view_id: this.view_id, input });
  }

  /** Sends the files, and then the input that gives them to the page. Tells the user if that fails. */
  async sendWithFiles(input: PageInput, files: File[]): Promise<void> {
    const { machine, view_id } = this;
    try {
      if (files.reduce((sum, { size }) => sum + size, 0) > MAX_UPLOAD_BYTES) throw new Error(UPLOAD_TOO_LARGE);
      for (const [index, file] of files.entries()) {
        for (let offset = 0; offset === 0 || offset < file.size; offset += UPLOAD_PART_BYTES) {
          const data = await base64Of(file.slice(offset, offset + UPLOAD_PART_BYTES));
          const { name, type: mime_type } = file;
          await machine.client.call('browser_view.stage', { view_id, index, name, mime_type, offset, data });
        }
      }
      await machine.client.call('browser_view.input', { view_id, input });
    } catch (error) {
      reportFailure(`The page did not get that: ${messageOf(error)}`);
    }
  }

  async paste(text: string, files: File[]): Promise<void> {
    // A longer request would end the connection. JSON can take six bytes for one character.
    if (new Blob([JSON.stringify(text)]).size > UPLOAD_PART_CHARS)
      reportFailure('That text is longer than 512 KiB, which is the limit for pasting into a page.');
    else await this.sendWithFiles({ type: 'paste', text }, files);
  }
}
