// The handles in one workspace's snapshots. Playwright numbers elements anew in each tab, frame and process, so an old
// reference of its own could come to name another element. A handle is never given to a second one.
import { HANDLE } from '../../../protocol/browser-handle';
import { CodemuxError } from '../../../protocol/errors';
import { type Element, staleHandle } from './driver/messages';

/** An element's line, up to its reference: role and name, then states. Text of the page that looks like one is skipped. */
const LINE = /^( *- '?)([\w-]+(?: "(?:[^"\\\n]|\\.)*")?)((?: \[[^\]\n]*\])*?) \[ref=(\w+)\]/gm;

interface Known {
  number: number;
  ref: string;
}

export class Handles {
  /** For each tab, the elements of its latest snapshot, by Playwright's reference, role and name. */
  private readonly tabs = new Map<string, Map<string, Known>>();
  private last = 0;

  /** Replaces Playwright's references in a snapshot. An element that was in the tab's last one keeps its handle. */
  assign(tabId: string, snapshot: string): string {
    const before = this.tabs.get(tabId);
    const now = new Map<string, Known>();
    this.tabs.set(tabId, now);
    return snapshot.replace(LINE, (_, indent: string, element: string, states: string, ref: string) => {
      const key = `${ref} ${element}`;
      const known = before?.get(key) ?? { number: ++this.last, ref };
      now.set(key, known);
      return `${indent}${element}${states} [ref=e${known.number}]`;
    });
  }

  /** Call this when Playwright's references have become void. */
  forget(): void {
    this.tabs.clear();
  }

  /** The element that a caller named, by a handle or by a selector. Null for a stale handle. */
  find(tabId: string, name: string): Element | null {
    const digits = HANDLE.exec(name)?.[1];
    if (!digits) return { name, selector: name };
    const number = Number(digits);
    const handle = `e${number}`;
    for (const [id, elements] of this.tabs) {
      const known = [...elements.values()].find((one) => one.number === number);
      if (known && id === tabId) return { name: handle, ref: known.ref };
      if (known)
        throw new CodemuxError(
          'not_found',
          `${handle} is a stale handle: another tab is in front now; take a new snapshot`,
        );
    }
    if (number >= 1 && number <= this.last) return null;
    throw new CodemuxError('not_found', `${handle} is an unknown or stale handle; take a new snapshot`);
  }

  get(tabId: string, name: string): Element {
    const element = this.find(tabId, name);
    if (element) return element;
    const { code, message } = staleHandle(name);
    throw new CodemuxError(code, message);
  }
}
