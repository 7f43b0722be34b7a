// Saves open questions, so that each keeps its id and timestamps when its asker (such as `codemux ask`) asks again
// after a restart of the app. A saved question is shown again only if its asker is still waiting.
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { outcomeSchema, type QuestionOutcome } from '../../../protocol/questions';
import { backupOf } from '../../system/backup';
import { Emitter } from '../../system/emitter';
import type { Notices } from '../../system/notices';
import { isAlive } from '../../system/processes';
import { Store } from '../../system/store';

const VERSION = 1;
/** An asker reconnects within a second of the control socket's opening, unless it has been suspended. */
const RETURN_WITHIN_MS = 10_000;
const POLL_MS = 50;

const savedSchema = z.object({
  /** The asker's `token`, and the question's position among those that it asks in turn. */
  token: z.string(),
  step: z.int(),
  process: z.object({ pid: z.int(), started: z.string() }).nullable(),
  /** A hash of all that was shown. If anything differs when the asker returns, it asks a new question. */
  digest: z.string(),
  id: z.string(),
  branch: z.string().optional(),
  asked_at: z.number(),
  expires_at: z.number().nullable(),
  /** Kept until the asker hangs up, in case the app ends before it has been told. */
  outcome: outcomeSchema.optional(),
});
export type SavedQuestion = z.infer<typeof savedSchema>;

const fileSchema = z.object({ questions: z.array(savedSchema) });

const hasExpired = ({ expires_at }: SavedQuestion) => Date.now() >= (expires_at ?? Infinity);
const mayReturn = (saved: SavedQuestion) => !hasExpired(saved) && (!saved.process || isAlive(saved.process));

export class SavedQuestions {
  /** A question from before the restart will not be asked again. */
  readonly abandoned = new Emitter<{ id: string; state: 'expired' | 'cancelled' }>();
  private readonly store: Store<z.infer<typeof fileSchema>>;
  private all: SavedQuestion[];
  /** The questions from before the restart whose askers have not yet returned. */
  private readonly awaited: Set<SavedQuestion>;
  private isClosed = false;

  constructor(file: string, notices: Notices) {
    this.store = new Store(file, VERSION, fileSchema, notices);
    this.all = this.store.loadIfReadable()?.questions ?? [];
    this.awaited = new Set(this.all);
  }

  /** Ends the questions while no app runs. `codemux ask` stops waiting when it finds the file gone. */
  static remove(file: string): void {
    for (const copy of [file, backupOf(file)]) rmSync(copy, { force: true });
  }

  get awaitsAskers(): boolean {
    return this.awaited.size > 0;
  }

  isAwaited(id: string): boolean {
    return [...this.awaited].some((saved) => saved.id === id);
  }

  /** Resolves once each question from before the restart has been asked again or abandoned. Call it once. */
  async awaitAskers(): Promise<void> {
    for (const deadline = performance.now() + RETURN_WITHIN_MS; performance.now() < deadline; await sleep(POLL_MS)) {
      this.drop((saved) => this.awaited.has(saved) && !mayReturn(saved));
      if (this.awaited.size === 0) return;
    }
    // An outcome stays, so that the user's answer still reaches an asker that returns late.
    this.drop((saved) => this.awaited.has(saved) && !saved.outcome);
    this.awaited.clear();
  }

  /** Returns the earlier record of this very question, if there is one. Otherwise saves and returns the given one. */
  recallOrAdd(fresh: SavedQuestion): SavedQuestion {
    const earlier = this.all.find(({ token, step }) => token === fresh.token && step === fresh.step);
    if (earlier?.digest === fresh.digest && (earlier.outcome || this.awaited.has(earlier))) {
      this.awaited.delete(earlier);
      return earlier;
    }
    this.drop((saved) => saved === earlier);
    this.replace([...this.all, fresh]);
    return fresh;
  }

  setOutcome(id: string, outcome: QuestionOutcome): void {
    if (this.all.some((saved) => saved.id === id))
      this.replace(this.all.map((saved) => (saved.id === id ? { ...saved, outcome } : saved)));
  }

  /** The asker has hung up, so it has its outcome or no longer wants one. */
  forget(token: string): void {
    this.drop((saved) => saved.token === token);
  }

  /** Stops writing the file, because the app is quitting. With `end`, it first drops all saved questions. */
  close({ end }: { end: boolean }): void {
    if (end) this.drop(() => true);
    this.awaited.clear();
    this.isClosed = true;
  }

  private drop(matches: (saved: SavedQuestion) => boolean): void {
    const dropped = this.all.filter(matches);
    if (dropped.length === 0) return;
    this.replace(this.all.filter((saved) => !dropped.includes(saved)));
    for (const saved of dropped) {
      if (this.awaited.delete(saved))
        this.abandoned.emit({ id: saved.id, state: hasExpired(saved) ? 'expired' : 'cancelled' });
    }
  }

  private replace(questions: SavedQuestion[]): void {
    if (this.isClosed) return;
    this.all = questions;
    this.store.keep({ questions });
  }
}
