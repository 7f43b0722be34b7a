// The viewers (windows and clients) that are attached to terminals. A viewer is attached to a terminal's id, so it
// stays attached when the terminal's process or keeper is replaced.
import type { KeeperLink } from './keeper-link';
import type { Attachment, Size, Viewer } from './types';
import type { ViewerMessage } from './wire';

export class Attachments {
  private readonly attached = new Map<number, { id: string; size: Size; viewer: Viewer }>();
  private count = 0;

  constructor(private readonly linkOf: (id: string) => KeeperLink | undefined) {}

  add(id: string, size: Size, target: Viewer): Attachment {
    const viewer = ++this.count;
    this.attached.set(viewer, { id, size, viewer: target });
    this.setSize(id, size);
    this.linkOf(id)?.notify('attach', { id, viewer, size });
    return {
      ack: (chars) => this.linkOf(id)?.notify('ack', { id, viewer, chars }),
      resize: (size) => {
        if (!this.attached.has(viewer)) return;
        this.setSize(id, size);
        this.linkOf(id)?.notify('resize', { id, viewer, size });
      },
      detach: () => {
        this.attached.delete(viewer);
        this.linkOf(id)?.notify('detach', { id, viewer });
      },
    };
  }

  /** The latest size that any viewer of the terminal asked for. */
  sizeOf(id: string): Size | undefined {
    return this.of(id)[0]?.[1].size;
  }

  /** Attaches the terminal's existing viewers to the keeper that now holds it. */
  reattach(id: string, link: KeeperLink): void {
    for (const [viewer, { size }] of this.of(id)) link.notify('attach', { id, viewer, size });
  }

  deliver(message: ViewerMessage): void {
    const viewer = this.attached.get(message.viewer)?.viewer;
    if (message.type === 'snapshot') viewer?.snapshot(message.screen);
    else viewer?.output(message.data);
  }

  private setSize(id: string, size: Size): void {
    for (const [, attachment] of this.of(id)) attachment.size = size;
  }

  private of(id: string) {
    return [...this.attached].filter(([, attachment]) => attachment.id === id);
  }
}
