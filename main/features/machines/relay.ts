// The remote end of `codemux connect`: it forwards this machine's control socket over ssh's standard streams.
import { createConnection, type Socket } from 'node:net';
import { readLines } from '../../system/lines';
import { type Frame, READY_LINE, readFrame, writeFrame } from './frames';

/**
 * Runs the relay until the other end hangs up, or has been silent for `timeoutMs`. Without that limit, a window behind
 * a dead link would still count as focused on this machine, and turns that nobody saw would count as seen.
 */
export function relay(address: string, timeoutMs: number): Promise<void> {
  const { stdin, stdout } = process;
  const sockets = new Map<number, Socket>();
  const send = (frame: Frame) => stdout.write(writeFrame(frame));

  function open(channel: number): Socket {
    const socket = createConnection(address);
    sockets.set(channel, socket);
    readLines(socket, { onLine: (line) => send({ channel, line }) });
    // `close` follows every error.
    socket.on('error', () => {});
    return socket.on('close', () => {
      sockets.delete(channel);
      send({ channel, line: null });
    });
  }

  function take({ channel, line }: Frame): void {
    if (line === null) sockets.get(channel)?.destroy();
    else (sockets.get(channel) ?? open(channel)).write(`${line}\n`);
  }

  stdout.write(`${READY_LINE}\n`);
  readLines(stdin, {
    onLine(text) {
      const frame = readFrame(text);
      if (frame) take(frame);
    },
  });
  return new Promise((resolve) => {
    const silence = setTimeout(resolve, timeoutMs);
    stdin.on('data', () => silence.refresh()).on('end', resolve);
  });
}
