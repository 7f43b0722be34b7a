// Takes the hooks of agents in panes, so that they are kept whether or not the app runs. The notifier finds the keeper
// through its address file.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '../../system/files';
import { ensurePrivateFolder } from '../../system/home';
import { READS_ARE_LIVE, refOf } from '../../system/processes';
import { lineageOf } from '../../system/processes/lineage';
import { type HookListener, type HookPost, listenForHooks } from '../../system/rpc/hook-listener';
import type { Journal, JournalLine } from './journal';
import type { Terminal } from './terminal';

const ADDRESS_FORMAT = 1;
/** How long a hook's reply waits for the app to take it. The notifier itself gives up after a second. */
const APP_TAKES_WITHIN_MS = 850;

interface Parts {
  addressFile: string;
  journal: Journal;
  terminals: ReadonlyMap<string, Terminal>;
  /** Sends an entry to the app, and returns whether one is connected. */
  send(line: JournalLine): boolean;
}

/**
 * Whether the terminal's unread output may hold a status report that must be applied before a hook. The order matters
 * only for a program that sends reports and is not already reporting `working`.
 */
const mayHaveReported = ({ info }: Terminal) =>
  info.reports.records.some(({ id, state }) => !id && state !== 'working');

export class HookIntake {
  private listener: HookListener | null = null;
  /** For each hook whose reply waits for the app, the function that ends the wait. */
  private readonly waiting = new Map<number, () => void>();
  /** The app has let a hook wait too long. Until it takes an entry again, hooks do not wait for it. */
  private isAppAway = false;

  constructor(private readonly parts: Parts) {}

  /** Never rejects. Without a listener there is no address file, and the notifier posts to the app. */
  async listen(): Promise<void> {
    this.listener = await listenForHooks((post) => this.take(post)).catch(() => null);
  }

  /** Writes the address file: how to reach this keeper, and on a second line the terminals that it holds. */
  publish(): void {
    const { listener, parts } = this;
    if (!listener) return;
    // The notifier can read a start time only from /proc.
    const started = (READS_ARE_LIVE && refOf(process.pid)?.started) || '';
    const address = `${ADDRESS_FORMAT} ${listener.port} ${listener.secret} ${process.pid} ${started}`;
    try {
      ensurePrivateFolder(path.dirname(parts.addressFile));
      writeAtomically(parts.addressFile, `${address}\n${[...parts.terminals.keys()].join(' ')}\n`, 0o600, {
        durable: false,
      });
    } catch {
      // The disk may be full. Terminals must still start, and the notifier then uses an earlier file or the app.
    }
  }

  withdraw(): void {
    rmSync(this.parts.addressFile, { force: true });
  }

  taken(seqs: number[]): void {
    this.isAppAway = false;
    for (const seq of seqs) this.waiting.get(seq)?.();
  }

  /** The app has disconnected, so no hook need wait for it. */
  release(): void {
    this.taken([...this.waiting.keys()]);
  }

  private async take(post: HookPost): Promise<void> {
    const { journal, send } = this.parts;
    const terminals = [...this.parts.terminals.values()];
    const rootOf = (pid: number) => terminals.find(({ info }) => info.pid === pid && !info.exit)?.info.id;
    // The hook's process waits for the reply, so its ancestors can be read only now.
    const lineage = post.pid ? await lineageOf(post.pid, post.terminalId, rootOf) : [];
    const root = lineage.find((one) => one.rootOf)?.rootOf ?? null;
    // What the agent wrote to its terminal before it ran the hook goes into the journal first.
    await Promise.all(
      terminals.filter((one) => one.info.id === root || mayHaveReported(one)).map((one) => one.flush()),
    );
    const line = journal.add({ type: 'hook', post, lineage }, root);
    if (send(line) && !this.isAppAway) await this.untilTaken(line.seq);
  }

  /** An agent's next step, such as a command that asks Codemux something, may rely on its hook having been applied. */
  private untilTaken(seq: number): Promise<void> {
    return new Promise((resolve) => {
      const end = () => {
        clearTimeout(timer);
        this.waiting.delete(seq);
        resolve();
      };
      const timer = setTimeout(() => {
        this.isAppAway = true;
        end();
      }, APP_TAKES_WITHIN_MS);
      this.waiting.set(seq, end);
    });
  }
}
