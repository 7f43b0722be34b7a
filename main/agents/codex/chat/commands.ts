// Tracks running commands. Codex runs each in a terminal of its own, which survives the end of the turn and an
// interrupt.
import * as z from 'zod';
import type { DriverContext } from '../../shared/chat/driver';
import type { Rpc } from '../rpc';

const terminalsSchema = z.object({ data: z.array(z.object({ itemId: z.string(), processId: z.string() })) });
const terminatedSchema = z.object({ terminated: z.boolean() });

interface Command {
  threadId: string;
  script: string;
  hasCard: boolean;
  inBackground: boolean;
  isStopping: boolean;
}

export class Commands {
  private readonly open = new Map<string, Command>();
  /** For each thread that is between turns: whether its last turn was interrupted. */
  private readonly betweenTurns = new Map<string, boolean>();

  constructor(
    private readonly emit: DriverContext['emit'],
    private readonly rpc: Rpc,
  ) {}

  started(id: string, command: Pick<Command, 'threadId' | 'script' | 'hasCard'>): void {
    if (!this.open.has(id)) this.open.set(id, { ...command, inBackground: false, isStopping: false });
    // The command may have been launching while its turn ended.
    const wasInterrupted = this.betweenTurns.get(command.threadId);
    if (wasInterrupted !== undefined) this.turnEnded(command.threadId, wasInterrupted);
  }

  turnStarted(threadId: string): void {
    this.betweenTurns.delete(threadId);
  }

  /**
   * Records that a command has ended. Returns whether Codemux had stopped it, since Codex reports a stopped command as
   * a failure.
   */
  ended(id: string): boolean {
    const command = this.open.get(id);
    this.open.delete(id);
    if (command?.inBackground) this.emit({ type: 'backgroundEnded', id });
    return command?.isStopping ?? false;
  }

  /**
   * An interrupt should stop the work, so that turn's commands are ended too. Commands of earlier turns keep running.
   */
  turnEnded(threadId: string, wasInterrupted: boolean): void {
    this.betweenTurns.set(threadId, wasInterrupted);
    for (const [id, command] of this.open) {
      if (command.threadId !== threadId || command.inBackground || command.isStopping) continue;
      if (wasInterrupted) void this.stop(id).then((isStopped) => isStopped || this.toBackground(id));
      else this.toBackground(id);
    }
  }

  async stop(id: string): Promise<boolean> {
    const command = this.open.get(id);
    if (!command) return true;
    command.isStopping = true;
    command.isStopping = await this.terminate(id, command.threadId).catch(() => false);
    if (!command.isStopping) return !this.open.has(id);
    if (!this.open.has(id)) return true;
    if (command.hasCard) this.emit({ type: 'tool', id, state: 'stopped' });
    if (command.inBackground) this.emit({ type: 'backgroundEnded', id });
    command.inBackground = false;
    return true;
  }

  /** Looks up the process first, because the item of a command that needed approval has no process id. */
  private async terminate(id: string, threadId: string): Promise<boolean> {
    const { data } = await this.rpc.call('thread/backgroundTerminals/list', { threadId }, terminalsSchema);
    const processId = data.find(({ itemId }) => itemId === id)?.processId;
    if (!processId) return true;
    const reply = await this.rpc.call(
      'thread/backgroundTerminals/terminate',
      { threadId, processId },
      terminatedSchema,
    );
    return reply.terminated;
  }

  private toBackground(id: string): void {
    const command = this.open.get(id);
    if (!command) return;
    command.inBackground = true;
    if (command.hasCard) this.emit({ type: 'tool', id, state: 'background' });
    this.emit({ type: 'backgroundStarted', id, description: command.script, command: command.script });
  }
}
