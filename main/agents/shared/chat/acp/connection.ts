import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { AnyMessage, Stream } from '@agentclientprotocol/sdk';
import type { DriverContext } from '../driver';
import { readMessages } from '../messages';

/** In place of the SDK's own stream, which passes over rubbish in silence and would wait for ever. */
export function streamOf(context: DriverContext, { stdin, stdout }: ChildProcessWithoutNullStreams): Stream {
  const waiting: AnyMessage[] = [];
  let end: Error | undefined;
  let wake = () => {};
  readMessages(context, stdout, (message) => {
    // The SDK validates it.
    waiting.push(message as AnyMessage);
    wake();
  }).then((cause) => {
    end = new Error(cause);
    wake();
  });
  // A write fails only when the provider has gone, which the end of its output tells.
  stdin.on('error', () => {});

  return {
    writable: new WritableStream({ write: (message) => void stdin.write(`${JSON.stringify(message)}\n`) }),
    readable: new ReadableStream(
      {
        // An error discards what a stream has queued, so it waits until the last message has been read.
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
