// The programs in repositories' own git settings that the user has let Codemux run. A changed command is not accepted.
import * as z from 'zod';
import { Emitter } from '../system/emitter';
import type { Notices } from '../system/notices';
import { StoredMap } from '../system/stored-map';

const FORMAT = { version: 1, field: 'repositories', value: z.array(z.string()) };

/** A repository is named by the git folder that all its worktrees share. Each program is `name=command`. */
export class AcceptedPrograms {
  readonly changed = new Emitter();
  private readonly byRepository: StoredMap<string[]>;

  constructor(file: string, notices: Notices) {
    this.byRepository = new StoredMap(file, FORMAT, notices);
  }

  of(commonFolder: string): string[] {
    return this.byRepository.get(commonFolder) ?? [];
  }

  add(commonFolder: string, programs: string[]): void {
    if (programs.every((program) => this.of(commonFolder).includes(program))) return;
    this.byRepository.set(commonFolder, [...new Set([...this.of(commonFolder), ...programs])]);
    this.changed.emit();
  }
}
