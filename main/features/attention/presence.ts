// Whether the user is at a Codemux window.

import { asMonotonic } from '../../system/clock';
import { Emitter } from '../../system/emitter';
import type { Host } from '../host';

/** A window keeps its focus when the user walks away, so this long without a key or the mouse counts as gone. */
const IDLE_MS = 120_000;

export class Presence {
  readonly changed = new Emitter();
  readonly hiddenChanged = new Emitter();
  private readonly focused = new Set<object>();
  private readonly hidden = new WeakSet<object>();
  private blurredAt = -Infinity;

  constructor(private readonly host: Pick<Host, 'lastInput'>) {}

  setFocus(window: object, focused: boolean): void {
    if (focused === this.focused.has(window)) return;
    if (focused) this.focused.add(window);
    else this.focused.delete(window);
    if (this.focused.size === 0) this.blurredAt = performance.now();
    this.changed.emit();
  }

  /** A window is hidden while it is minimized, covered, or a browser's tab in the background. */
  setHidden(window: object, hidden: boolean): void {
    if (hidden === this.isHidden(window)) return;
    if (hidden) this.hidden.add(window);
    else this.hidden.delete(window);
    this.hiddenChanged.emit();
  }

  isHidden(window: object): boolean {
    return this.hidden.has(window);
  }

  /** When the user was last at a window, as far as can be told, by `performance.now()`. */
  get lastSeenAt(): number {
    return this.focused.size === 0 ? this.blurredAt : asMonotonic(this.host.lastInput?.().at ?? Date.now());
  }

  get isAway(): boolean {
    if (this.focused.size === 0) return true;
    const input = this.host.lastInput?.();
    return !!input && (input.locked || Date.now() - input.at >= IDLE_MS);
  }
}
