import type { Notice } from '../../protocol/view';
import { Emitter } from './emitter';

const NOTICES_KEPT = 20;

/** Things to tell the user once. They wait here until a window shows them and the user dismisses them. */
export class Notices {
  readonly changed = new Emitter();
  readonly added = new Emitter<Notice>();
  all: Notice[] = [];
  private serial = 0;

  add(level: Notice['level'], text: string): void {
    if (this.all.some((notice) => notice.text === text)) return;
    const notice = { id: `n${++this.serial}`, level, text };
    this.all = [...this.all, notice].slice(-NOTICES_KEPT);
    this.added.emit(notice);
    this.changed.emit();
  }

  dismiss(isMeant: (notice: Notice) => boolean): void {
    this.all = this.all.filter((notice) => !isMeant(notice));
    this.changed.emit();
  }
}
