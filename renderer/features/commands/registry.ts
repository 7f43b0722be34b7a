// The window's commands. Each feature defines the handlers of its own commands, and the app registers them at start-up.
import type { CommandId } from '../../../protocol/commands';
import type { Machine } from '../machine/machine';

/** `machine` is the machine that the command acts on. */
type Handler = (machine: Machine) => void;

/** The commands of one feature. */
export type Commands = Partial<Record<CommandId, Handler>>;

const handlers: Commands = {};

/** Takes all the commands at once, so that the compiler reports one that no feature handles. */
export function registerCommands(all: Required<Commands>): void {
  Object.assign(handlers, all);
}

export function runCommand(machine: Machine, id: CommandId): void {
  handlers[id]?.(machine);
}
