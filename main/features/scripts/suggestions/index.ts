// Suggests commands for a repository that has no codemux.json.
import { parseCommands } from '../commands-file';
import { fromLockFiles } from './lock-files';
import { fromOtherTools } from './other-tools';
import type { Suggestion } from './suggestion';

export function suggestCommands(top: string): Suggestion | null {
  for (const suggest of [fromOtherTools, fromLockFiles]) {
    try {
      const suggestion = suggest(top);
      // The user accepts the commands as they will be read back from the saved file.
      if (suggestion) return { ...suggestion, commands: parseCommands(JSON.stringify(suggestion.commands)).commands };
    } catch {
      // An invalid file of another tool gives no suggestion, and no error.
    }
  }
  return null;
}
