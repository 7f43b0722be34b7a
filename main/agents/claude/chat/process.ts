// Adapts the chat's child process to the interface that the SDK expects.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { PassThrough } from 'node:stream';
import type { SpawnedProcess, SpawnOptions } from '@anthropic-ai/claude-agent-sdk/core';
import type { ChatEvent, DriverContext } from '../../shared/chat/driver';
import { readMessages } from '../../shared/chat/messages';

export function spawnerFor(context: DriverContext) {
  let isAlive = false;
  let onInvalidOutput: (error: Error) => void;
  /** Rejects once Claude has written something that is not a valid message. */
  const invalidOutput = new Promise<never>((_, reject) => {
    onInvalidOutput = reject;
  });
  invalidOutput.catch(() => {});

  function emit(event: ChatEvent): void {
    if (event.type === 'broken') onInvalidOutput(new Error(event.cause));
    context.emit(event);
  }

  /** Filters Claude's output, because the SDK would buffer an endless line and silently skip invalid ones. */
  function guardedOutput(child: ChildProcessWithoutNullStreams): PassThrough {
    const stdout = new PassThrough();
    const forward = (message: object) => stdout.write(`${JSON.stringify(message)}\n`);
    void readMessages({ label: context.label, emit }, child.stdout, forward).then(() => stdout.end());
    return stdout;
  }

  function spawn({ command, args, env }: SpawnOptions): SpawnedProcess {
    // The SDK runs a script as an argument of `node`. The manifest's arguments must come after the script.
    const own = command === context.program ? 0 : args.indexOf(context.program) + 1;
    const defined = Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined);
    const child = context.spawn(
      command,
      [...args.slice(0, own), ...context.args, ...args.slice(own)],
      Object.fromEntries(defined),
    );
    isAlive = true;
    child.once('exit', () => {
      isAlive = false;
    });
    return {
      stdin: child.stdin,
      stdout: guardedOutput(child),
      get killed() {
        return child.killed;
      },
      get exitCode() {
        return child.exitCode;
      },
      get signalCode() {
        return child.signalCode;
      },
      kill: child.kill.bind(child),
      on: child.on.bind(child),
      once: child.once.bind(child),
      off: child.off.bind(child),
    };
  }

  return { spawn, invalidOutput, isAlive: () => isAlive };
}
