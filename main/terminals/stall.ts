// The messages for a stalled keeper: one whose process is running but does not answer.

export const stallCause = (pid: number): string => `The process that keeps the terminals (${pid}) does not answer.`;

export function stallRemedy(pid: number): string {
  const first = process.platform === 'win32' ? 'Wait for it' : `If it was stopped, run \`kill -CONT ${pid}\``;
  return `${first}. Ending it would end its terminals.`;
}

export const stallText = (pid: number): string => `${stallCause(pid)} ${stallRemedy(pid)}`;
