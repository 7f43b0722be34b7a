// Reads an agent's stdout in a chat, where each line should be one JSON object.
import type { Readable } from 'node:stream';
import { oneLine } from '../../../../protocol/text';
import { readLines } from '../../../system/lines';
import type { DriverContext } from './driver';

/** Large enough for a prompt's images, which some agents echo. */
export const MAX_LINE_MIB = 96;
export const MAX_STRAY_LINES = 20;
/** How long an agent that started by printing other text has to send its first message. */
export const FIRST_MESSAGE_MS = 20_000;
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
 * Passes each message to `onMessage`. A stray line, such as a wrapper's banner or a plugin's log, is skipped. A damaged
 * message, an overlong line or many stray lines in a row emit `broken`, and nothing more is read. The promise resolves
 * with the cause once no more messages can come.
 */
export function readMessages(
  { label, emit }: Pick<DriverContext, 'label' | 'emit'>,
  stdout: Readable,
  onMessage: (message: Message) => void,
): Promise<string> {
  return new Promise((resolve) => {
    let stage: 'starting' | 'talking' | 'over' = 'starting';
    let strays = 0;
    let hasWarned = false;
    let firstMessageTimer: NodeJS.Timeout | undefined;

    function end(cause: string): void {
      stage = 'over';
      clearTimeout(firstMessageTimer);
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
      else if (stage === 'starting') firstMessageTimer ??= setTimeout(giveUp, FIRST_MESSAGE_MS, cause).unref();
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
      clearTimeout(firstMessageTimer);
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
