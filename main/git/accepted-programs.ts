// The programs in repositories' own git settings that the user has let Codemux run. A changed command is not accepted.
import * as z from 'zod';
import { Emitter } from '../system/emitter';
import type { Notices } from '../system/notices';
import { Store } from '../system/store';

const VERSION = 1;
const schema = z.object({ repositories: z.record(z.string(), z.array(z.string())) });

/** A repository is named by the git folder that all its worktrees share. Each program is `name=command`. */
export class AcceptedPrograms {
  readonly changed = new Emitter();
  private readonly store: Store<z.infer<typeof schema>>;
  private readonly byRepository: Map<string, string[]>;

  constructor(file: string, notices: Notices) {
    this.store = new Store(file, VERSION, schema, notices);
    this.byRepository = new Map(Object.entries(this.store.loadIfReadable()?.repositories ?? {}));
  }

  of(commonFolder: string): string[] {
    return this.byRepository.get(commonFolder) ?? [];
  }

  add(commonFolder: string, programs: string[]): void {
    if (programs.every((program) => this.of(commonFolder).includes(program))) return;
    this.byRepository.set(commonFolder, [...new Set([...this.of(commonFolder), ...programs])]);
    this.store.keep({ repositories: Object.fromEntries(this.byRepository) });
    this.changed.emit();
  }
}
