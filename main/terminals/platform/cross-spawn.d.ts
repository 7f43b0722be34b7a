// cross-spawn cannot spawn in a pty, so only its internal quoting functions are used. Its version is pinned.
declare module 'cross-spawn/lib/util/escape.js' {
  export function batchCommand(file: string): string;
  export function batchArgument(argument: string): string;
}
