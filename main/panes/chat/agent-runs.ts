// The runs of a chat's agent, one at a time: starting one, giving it a prompt once it is ready, and ending it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Prompt } from '../../../protocol/chat';
import { messageOf } from '../../../protocol/errors';
import type { DriverPrompt } from '../../agents/shared/chat/driver';
import { isFile } from '../../system/files';
import { AgentRun, type RunListener, type SavedRun } from './agent-run';
import type { ConversationContext } from './conversation-context';

/** A quit waits this long for an agent that is starting, so that its turn can run while the app is closed. */
const DELIVERY_BEFORE_QUIT_MS = 5000;

export class AgentRuns {
  current: AgentRun | null = null;
  /** Resolves once no process of an earlier run is left. */
  ended: Promise<unknown> = Promise.resolve();
  private delivery: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: ConversationContext,
    private readonly listener: RunListener & { undeliverable(cause: string): void },
  ) {}

  connect(): AgentRun {
    if (this.current) return this.current;
    const run = this.create();
    // Wait for the previous agent process to end, since it may still hold the session.
    void run.start(Promise.all([this.context.plan(), this.ended]).then(([known]) => known));
    return run;
  }

  takeOver(saved: SavedRun): Promise<void> {
    return this.create(saved.id).takeOver(saved);
  }

  /** Gives the agent the prompt of the current turn, once the agent has started. */
  deliver(prompt: Prompt): void {
    const { collector } = this.context;
    const run = this.connect();
    const number = collector.turn?.number ?? 0;
    const isCurrent = () => collector.turn?.number === number && this.current === run;
    this.delivery = Promise.all([run.ready, this.context.beforePrompt(prompt.text)])
      .then(([driver]) => {
        if (!driver || !isCurrent()) return;
        run.prompt(number, this.load(prompt));
        collector.updateTurn({ delivered: true });
      })
      .catch((error) => isCurrent() && this.listener.undeliverable(messageOf(error)));
  }

  /** Sends the steering prompts again, or for the first time. The keeper takes each once. */
  sendSteering(): void {
    for (const { id, ...prompt } of this.context.followUps.steering) {
      try {
        this.current?.steer(id, this.load(prompt));
      } catch {
        // Its image is gone. The turn that the prompt then starts says so.
        this.listener.steered(id, false);
      }
    }
  }

  end(): void {
    this.ended = Promise.all([this.ended, this.current?.end()]);
    this.current = null;
  }

  /** Stops following the agent, which goes on for the next run of the app. */
  async leave(): Promise<void> {
    await Promise.race([this.delivery, sleep(DELIVERY_BEFORE_QUIT_MS, null, { ref: false })]);
    this.current?.leave();
  }

  private create(id?: string): AgentRun {
    this.current = new AgentRun(this.context.keepers, this.context.backlogFile, this.listener, id);
    return this.current;
  }

  /** A mentioned file may have been deleted while its prompt was queued. */
  private load({ text, images, files }: Prompt): DriverPrompt {
    return { text, images: this.context.images.load(images), files: files?.filter(isFile) };
  }
}
