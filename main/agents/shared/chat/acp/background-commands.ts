// Follows the background commands of an ACP agent that gives each command's pid, but no event for its end.
import {
  descendantsOf,
  endProcesses,
  isAlive,
  type ProcessRef,
  READS_ARE_LIVE,
  refreshProcesses,
} from '../../../../system/processes';
import type { DriverContext } from '../driver';
import { type Call, commandOf } from './calls';

const CHECK_EVERY_MS = 1000;

export class BackgroundCommands {
  private readonly running = new Map<string, { process: ProcessRef; timer: NodeJS.Timeout }>();

  constructor(private readonly emit: DriverContext['emit']) {}

  async follow(call: Call, pid: number, agentPid: number | undefined): Promise<void> {
    const id = call.toolCallId;
    if (!READS_ARE_LIVE) await refreshProcesses();
    // The pid is read from text that any command could print, and a sandbox has its own pids. So the process must be a
    // descendant of the agent.
    const process = agentPid && descendantsOf(agentPid).find((descendant) => descendant.pid === pid);
    if (!process || this.running.has(id)) return;
    const timer = setInterval(() => isAlive(process) || this.end(id, 'done'), CHECK_EVERY_MS).unref();
    this.running.set(id, { process, timer });
    this.emit({ type: 'tool', id, state: 'background', output: '' });
    this.emit({ type: 'backgroundStarted', id, description: commandOf(call), command: commandOf(call) });
  }

  /** Returns whether the command has ended. */
  async stop(id: string): Promise<boolean> {
    const command = this.running.get(id);
    if (!command) return false;
    clearInterval(command.timer);
    await refreshProcesses();
    const survivors = await endProcesses([command.process, ...descendantsOf(command.process.pid)]);
    if (survivors.length === 0) this.end(id, 'stopped');
    return survivors.length === 0;
  }

  close(): void {
    for (const { timer } of this.running.values()) clearInterval(timer);
  }

  private end(id: string, state: 'done' | 'stopped'): void {
    clearInterval(this.running.get(id)?.timer);
    if (!this.running.delete(id)) return;
    this.emit({ type: 'tool', id, state });
    this.emit({ type: 'backgroundEnded', id });
  }
}
