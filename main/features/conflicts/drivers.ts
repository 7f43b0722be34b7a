// Finds the merge drivers that may run on files in conflict. As with filters (see git/programs.ts), those are the ones
// that the user's own settings name.
import type { Repository } from '../../git/repository';

/** The usual definition of `merge=ours`, which a project's set-up writes into the repository. It only exits. */
const KEEP_OURS = 'true';

export interface Driver {
  command: string;
  files: string[];
}

export async function driversFor(repository: Repository, files: string[]): Promise<Driver[]> {
  const printed = await repository.bytes(['check-attr', '-z', '--stdin', 'merge'], {
    input: Buffer.from(files.join('\0')),
  });
  const filesByDriver = new Map<string, string[]>();
  for (const [, file = '', name = ''] of printed.toString().matchAll(/([^\0]*)\0merge\0([^\0]*)\0/g))
    filesByDriver.set(name, [...(filesByDriver.get(name) ?? []), file]);

  const drivers: Driver[] = [];
  for (const [name, files] of filesByDriver) {
    const key = `merge.${name}.driver`;
    const command = repository.setting(key);
    if (!command) continue;
    const [scope, value] = (await repository.text('config', '--show-scope', '-z', '--get', key)).split('\0');
    const isUsers = (scope === 'global' || scope === 'system') && value === command;
    if (isUsers || command === KEEP_OURS) drivers.push({ command, files });
  }
  return drivers;
}

/** The text of a `.gitattributes` that gives these files, and no others, the driver `name`. */
export const attributesFor = (files: string[], name: string): string =>
  files.map((file) => `${JSON.stringify(`/${file.replace(/[\\*?[]/g, '\\$&')}`)} merge=${name}\n`).join('');
