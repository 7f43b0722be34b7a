import type { Readable } from 'node:stream';

interface LineHandlers {
  maxBytes?: number;
  /** The byte that ends a line. By default a line feed. */
  separator?: number;
  onLine(line: string): void;
  /** Called once, as soon as a line passes `maxBytes`. Nothing more is read. */
  onTooLong?(): void;
}

/** Splits a stream into lines of UTF-8, never holding more than one line's limit. */
export function readLines(stream: Readable, handlers: LineHandlers): void {
  const { maxBytes = Infinity, separator = 0x0a, onLine, onTooLong } = handlers;
  let parts: Buffer[] = [];
  let bytes = 0;
  stream.on('data', function onData(chunk: Buffer) {
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(separator, start);
      const end = newline === -1 ? chunk.length : newline;
      parts.push(chunk.subarray(start, end));
      bytes += end - start;
      if (bytes > maxBytes) {
        stream.off('data', onData);
        onTooLong?.();
        return;
      }
      if (newline === -1) return;
      const line = Buffer.concat(parts).toString();
      parts = [];
      bytes = 0;
      start = newline + 1;
      onLine(line);
    }
  });
}
