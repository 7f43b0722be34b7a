import { Emitter } from '../system/emitter';
import type { Notices } from '../system/notices';
import { Store } from '../system/store';
import { EMPTY_LAYOUT, LAYOUT_VERSION, type Layout, storedLayoutSchema } from './layout';

export class LayoutStore {
  readonly changed = new Emitter();
  current: Layout;
  private readonly store: Store<Layout>;

  constructor(file: string, notices: Notices) {
    this.store = new Store(file, LAYOUT_VERSION, storedLayoutSchema, notices);
    this.current = this.store.load() ?? EMPTY_LAYOUT;
  }

  /** The change is on disk before anybody sees it. If it cannot be saved, it has not happened. */
  change<Outcome>(edit: (draft: Layout) => Outcome): Outcome {
    return this.apply(edit, (draft) => this.store.save(draft));
  }

  /** For moving about and for closing, which must go on working when the disk is full. */
  changeEvenIfUnsaved<Outcome>(edit: (draft: Layout) => Outcome): Outcome {
    return this.apply(edit, (draft) => this.store.keep(draft));
  }

  private apply<Outcome>(edit: (draft: Layout) => Outcome, save: (draft: Layout) => void): Outcome {
    const draft = structuredClone(this.current);
    const outcome = edit(draft);
    save(draft);
    this.current = draft;
    this.changed.emit();
    return outcome;
  }
}
