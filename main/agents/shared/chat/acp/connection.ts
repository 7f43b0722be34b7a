import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { AnyMessage, Stream } from '@agentclientprotocol/sdk';
import type { DriverContext } from '../driver';
import { readMessages } from '../messages';

/** Replaces the SDK's own stream, which silently skips invalid output and would then wait for ever. */
export function streamOf(context: DriverContext, { stdin, stdout }: ChildProcessWithoutNullStreams): Stream {
  const waiting: AnyMessage[] = [];
  let end: Error | undefined;
  let wake = () => {};
  readMessages(context, stdout, (message) => {
    // The cast is safe because the SDK validates each message.
    waiting.push(message as AnyMessage);
    wake();
  }).then((cause) => {
    end = new Error(cause);
    wake();
  });
  // A write fails only when the agent has exited, and the end of its output reports that.
  stdin.on('error', () => {});

  return {
    writable: new WritableStream({ write: (message) => void stdin.write(`${JSON.stringify(message)}\n`) }),
    readable: new ReadableStream(
      {
        // An error discards a stream's queue, so the error is thrown only after the last message has been read.
        async pull(controller) {
          if (waiting.length === 0 && !end) await new Promise<void>((resolve) => (wake = resolve));
          if (waiting.length === 0) throw end;
          for (const message of waiting.splice(0)) controller.enqueue(message);
        },
      },
      { highWaterMark: 0 },
    ),
  };
}
