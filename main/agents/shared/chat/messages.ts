// A provider's stdout, where each line should be one JSON object.
import type { Readable } from 'node:stream';
import { oneLine } from '../../../../protocol/text';
import { readLines } from '../../../system/lines';
import type { DriverContext } from './driver';

/** Room for a prompt's images, which some providers echo. */
export const MAX_LINE_MIB = 96;
export const MAX_STRAY_LINES = 20;
/** How long a program that began with other words has to send its first message. */
export const GREETING_MS = 20_000;
const SAMPLE_CHARS = 80;

export type Message = Record<string, unknown>;

function parsed(line: string): Message | null {
  if (!line.startsWith('{')) return null;
  try {
    return JSON.parse(line);
  } catch {
    return null;
  }
}

/**
 * Hands on each message. A stray line, such as a wrapper's banner or a plugin's log, is not worth a session.
 * A damaged message, an endless line or a run of stray ones is rubbish: `broken` is emitted, and nothing more is read.
 * The promise resolves with the cause once no message can follow, for that reason or because the stream has closed.
 */
export function readMessages(
  { label, emit }: Pick<DriverContext, 'label' | 'emit'>,
  stdout: Readable,
  onMessage: (message: Message) => void,
): Promise<string> {
  return new Promise((resolve) => {
    let stage: 'greeting' | 'talking' | 'over' = 'greeting';
    let strays = 0;
    let hasWarned = false;
    let greeting: NodeJS.Timeout | undefined;

    function end(cause: string): void {
      stage = 'over';
      clearTimeout(greeting);
      resolve(cause);
    }

    function giveUp(cause: string): void {
      if (stage === 'over') return;
      end(cause);
      emit({ type: 'broken', cause });
    }

    function onStray(line: string): void {
      const cause = `${label} wrote something that Codemux cannot read: ${oneLine(line.slice(0, 1000), SAMPLE_CHARS)}`;
      if (line.startsWith('{"') || ++strays > MAX_STRAY_LINES) giveUp(cause);
      else if (stage === 'greeting') greeting ??= setTimeout(giveUp, GREETING_MS, cause).unref();
      else if (!hasWarned) {
        hasWarned = true;
        emit({ type: 'notice', text: cause });
      }
    }

    function onLine(line: string): void {
      if (stage === 'over' || !line) return;
      const message = parsed(line);
      if (!message) {
        onStray(line);
        return;
      }
      stage = 'talking';
      strays = 0;
      clearTimeout(greeting);
      try {
        onMessage(message);
      } catch {
        giveUp(`${label} sent a message that Codemux cannot follow: ${oneLine(line.slice(0, 1000), SAMPLE_CHARS)}`);
      }
    }

    readLines(stdout, {
      maxBytes: MAX_LINE_MIB * 1024 * 1024,
      onLine: (line) => onLine(line.trim()),
      onTooLong: () => giveUp(`${label} wrote a line of more than ${MAX_LINE_MIB} MiB.`),
    });
    stdout.once('close', () => end(`${label} has quit.`));
  });
}
