// What differs between the platforms in starting a program, a terminal and a keeper.
import type { IPty } from 'node-pty';
import type { WindowsPty } from '../../../protocol/terminal';
import type { HomePaths } from '../../system/home';

export interface SpawnCommand {
  file: string;
  args: string[];
  /** The arguments are already quoted, and are only to be joined with spaces. */
  verbatim: boolean;
}

export interface KeeperProgram {
  /** Node, or Electron to be run as Node. */
  runtime: string;
  script: string;
  /** The names of the files beside the script that it loads. */
  companions: string[];
}

export interface TerminalPlatform {
  /** xterm's option of that name, which the keeper's emulator and the window's both need. */
  readonly windowsPty: WindowsPty | undefined;
  /** How to start a program, given by its full path, so that it gets exactly these arguments. Throws if it cannot. */
  command(file: string, args: string[]): SpawnCommand;
  /** Resolves once `pty.pid` is final. It stays 0 if the process could not be started. */
  spawned(pty: IPty): Promise<void>;
  /** Where to run the installed keeper from, so that it outlives an upgrade. */
  keeperProgram(installed: KeeperProgram, paths: HomePaths, build: string): Promise<KeeperProgram>;
}
