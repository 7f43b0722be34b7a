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

  /** Saves the change before anybody sees it. Throws, and changes nothing, if it cannot be saved. */
  change<Outcome>(edit: (draft: Layout) => Outcome): Outcome {
    return this.apply(edit, (draft) => this.store.save(draft));
  }

  /** For navigating and closing, which must keep working when the disk is full. */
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
