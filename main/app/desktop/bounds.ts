// The window's size and position, remembered between runs.
import { type BrowserWindow, type Rectangle, screen } from 'electron';
import * as z from 'zod';
import type { Notices } from '../../system/notices';
import { Store } from '../../system/store';

const WINDOW_VERSION = 1;
const FIRST_SIZE = { width: 1440, height: 900 };
const SAVE_DEBOUNCE_MS = 400;

const boundsSchema = z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int(), maximized: z.boolean() });
type Bounds = z.infer<typeof boundsSchema>;

const overlap = (a: Rectangle, b: Rectangle) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export class WindowBounds {
  private readonly store: Store<Bounds>;
  private readonly saved: Bounds | null;

  constructor(file: string, notices: Notices) {
    this.store = new Store(file, WINDOW_VERSION, boundsSchema, notices);
    this.saved = this.store.loadIfReadable();
  }

  /** The saved bounds, unless the screen that the window was on has been unplugged since. */
  initial(): Partial<Rectangle> {
    const { saved } = this;
    if (saved && screen.getAllDisplays().some(({ workArea }) => overlap(workArea, saved))) return saved;
    const { width, height } = saved ?? FIRST_SIZE;
    const room = screen.getPrimaryDisplay().workAreaSize;
    return { width: Math.min(width, room.width), height: Math.min(height, room.height) };
  }

  track(window: BrowserWindow): void {
    if (this.saved?.maximized) window.maximize();
    let timer: NodeJS.Timeout | undefined;
    const save = () => {
      clearTimeout(timer);
      this.store.keep({ ...window.getNormalBounds(), maximized: window.isMaximized() });
    };
    const saveSoon = () => {
      clearTimeout(timer);
      timer = setTimeout(save, SAVE_DEBOUNCE_MS);
    };
    window.on('resize', saveSoon).on('move', saveSoon).on('close', save);
  }
}
