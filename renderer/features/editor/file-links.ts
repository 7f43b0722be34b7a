// Makes the paths in a pane into links. Only the text under the pointer is looked up, so output costs nothing.
import { IS_MAC } from '../../ui/platform';
import { spelledOut } from '../../ui/text';
import type { Machine } from '../machine/machine';
import { type FilePlace, openInEditor } from './actions';
import type { Reference } from './candidates';
import styles from './FileLinks.module.css';

/** The pointer must rest this long before the disk is asked. A click does not wait. */
const HOVER_MS = 60;

/** A path with its optional line and column. `boxes` gives the rectangles that its text covers on screen. */
export type LinkCandidate = Reference & { boxes(): Pick<DOMRect, 'left' | 'bottom' | 'width'>[] };

export const asksToOpen = (event: MouseEvent): boolean =>
  event.button === 0 && (IS_MAC ? event.metaKey : event.ctrlKey);

export const OPEN_HINT = `${IS_MAC ? '⌘' : 'Ctrl'}+click to open`;

/** The file whose link is under the pointer, for a context menu. */
export const pointedFile: { current: FilePlace | null } = { current: null };

export class FileLinks {
  private readonly listening = new AbortController();
  private readonly underlines = document.createElement('div');
  private pointer: MouseEvent | null = null;
  /** The candidates that were last looked up, as text. While they stay the same, so does the link. */
  private lookedUp = '';
  private timer: number | undefined;

  constructor(
    private readonly machine: Machine,
    private readonly paneId: string,
    private readonly element: HTMLElement,
    readonly candidatesAt: (pointer: MouseEvent) => LinkCandidate[],
  ) {
    this.underlines.className = `${styles.underlines}`;
    const options = { signal: this.listening.signal, capture: true, passive: true };
    element.addEventListener('mousemove', (event) => this.pointAt(event.buttons ? null : event), options);
    element.addEventListener('mouseleave', ({ target }) => target === element && this.pointAt(null), options);
    for (const name of ['scroll', 'wheel']) element.addEventListener(name, () => this.pointAt(null), options);
  }

  /** Opens the first candidate that exists, and says whether one did. */
  async open(candidates: LinkCandidate[]): Promise<boolean> {
    const link = await this.find(candidates);
    if (link) void openInEditor(this.machine, link.place);
    return link !== null;
  }

  /** Call this when the text may have changed under a pointer that rests. */
  refresh(): void {
    if (this.pointer) this.timer ??= window.setTimeout(() => this.lookUp(), HOVER_MS);
  }

  dispose(): void {
    this.listening.abort();
    this.pointAt(null);
  }

  private pointAt(pointer: MouseEvent | null): void {
    this.pointer = pointer;
    clearTimeout(this.timer);
    this.timer = undefined;
    if (pointer) this.refresh();
    else this.clear();
  }

  private async find(candidates: LinkCandidate[]) {
    const { machine, paneId: pane_id } = this;
    const workspace_id = machine.view.panes[pane_id]?.workspace_id;
    if (!workspace_id || candidates.length === 0) return null;
    const paths = candidates.map(({ path }) => path);
    const found = await machine.client.call('file.find', { pane_id, paths }).catch(() => null);
    const candidate = found && candidates[found.index];
    if (!candidate) return null;
    const { line, column, boxes } = candidate;
    return { place: { workspace_id, path: found.path, line, column }, boxes };
  }

  private async lookUp(): Promise<void> {
    this.timer = undefined;
    const candidates = this.pointer ? this.candidatesAt(this.pointer) : [];
    const key = JSON.stringify([candidates, candidates[0]?.boxes()]);
    if (key === this.lookedUp) return;
    this.lookedUp = key;
    const link = await this.find(candidates);
    if (key !== this.lookedUp) return;
    this.clear();
    this.lookedUp = key;
    if (!link) return;
    for (const { left, bottom, width } of link.boxes()) {
      const underline = this.underlines.appendChild(document.createElement('div'));
      Object.assign(underline.style, { left: `${left}px`, top: `${bottom - 1}px`, width: `${width}px` });
    }
    document.body.append(this.underlines);
    // A link's text can be anything, so the tooltip tells which file it opens.
    this.element.title = `${spelledOut(link.place.path)}\n${OPEN_HINT}`;
    this.element.classList.add(`${styles.pointing}`);
    pointedFile.current = link.place;
  }

  private clear(): void {
    this.lookedUp = '';
    if (!this.underlines.isConnected) return;
    this.underlines.remove();
    this.underlines.replaceChildren();
    this.element.removeAttribute('title');
    this.element.classList.remove(`${styles.pointing}`);
    pointedFile.current = null;
  }
}
