import type { AppNotice } from '../../protocol/view';
import { Emitter } from './emitter';

const NOTICES_KEPT = 20;

/**
 * The app's own messages to the user, such as a failed save. Every window shows a notice until the user dismisses it.
 */
export class Notices {
  readonly changed = new Emitter();
  readonly added = new Emitter<AppNotice>();
  all: AppNotice[] = [];
  private serial = 0;

  add(level: AppNotice['level'], text: string): void {
    if (this.all.some((notice) => notice.text === text)) return;
    const notice = { id: `n${++this.serial}`, level, text };
    this.all = [...this.all, notice].slice(-NOTICES_KEPT);
    this.added.emit(notice);
    this.changed.emit();
  }

  dismiss(matches: (notice: AppNotice) => boolean): void {
    this.all = this.all.filter((notice) => !matches(notice));
    this.changed.emit();
  }
}
