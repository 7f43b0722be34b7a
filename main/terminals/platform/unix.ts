// Linux and macOS: arguments are passed as a list, and a running program outlives the replacement of its file.
import type { TerminalPlatform } from './types';

export const unix: TerminalPlatform = {
  windowsPty: undefined,
  command: (file, args) => ({ file, args, verbatim: false }),
  spawned: async () => {},
  keeperProgram: async (installed) => installed,
};
