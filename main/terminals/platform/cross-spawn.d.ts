// cross-spawn itself only spawns through child_process, so a terminal takes just its quoting. The version is pinned.
declare module 'cross-spawn/lib/util/escape.js' {
  export function batchCommand(file: string): string;
  export function batchArgument(argument: string): string;
}
