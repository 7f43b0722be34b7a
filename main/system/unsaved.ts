// The files whose latest content is only in memory, because writing it failed. Quitting would lose that content.
import { CodemuxError, codeOf, messageOf } from '../../protocol/errors';

export function causeOfFailedSave(error: unknown): string {
  if (codeOf(error) === 'ENOSPC') return 'the disk is full; free some space';
  return codeOf(error) === 'EROFS' ? 'the disk is read-only; make it writable' : messageOf(error);
}

export class SaveError extends CodemuxError {
  readonly reason: string;

  constructor(
    readonly file: string,
    cause: unknown,
  ) {
    super('storage', `Could not save ${file}: ${causeOfFailedSave(cause)}`);
    this.reason = causeOfFailedSave(cause);
  }
}

/** The keys are the objects that write the files. */
const failedSaves = new Map<object, { error: SaveError; retry(): void }>();

/** `retry` must try the save again synchronously, and then call `noteFailedSave` or `forgetFailedSave`. */
export function noteFailedSave(writer: object, error: unknown, retry: () => void): void {
  if (error instanceof SaveError) failedSaves.set(writer, { error, retry });
}

export function forgetFailedSave(writer: object): void {
  failedSaves.delete(writer);
}

/** Retries each failed save, and returns the errors of those that still fail. */
export function retryFailedSaves(): SaveError[] {
  for (const { retry } of [...failedSaves.values()]) retry();
  return [...failedSaves.values()].map(({ error }) => error);
}

export const hasFailedSaves = (): boolean => failedSaves.size > 0;
