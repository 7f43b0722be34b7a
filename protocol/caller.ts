// Where a command was run, as one word: `TERMINAL`, `TERMINAL@SESSION` or `TERMINAL@SESSION@PID`.
// The terminal id comes from an inherited variable, so it may be wrong. The command's pid proves where it runs, or
// under a shared daemon the agent's session id does.
export interface Caller {
  terminalId?: string;
  session?: string;
  pid?: number;
}

export const formatCaller = ({ terminalId = '', session = '', pid }: Caller): string | undefined =>
  terminalId || session ? [terminalId, session, pid].join('@').replace(/@+$/, '') : undefined;

export function parseCaller(word = ''): Caller {
  const [terminalId, session, pid = ''] = word.split('@');
  return { terminalId, session: session || undefined, pid: /^[1-9]\d{0,8}$/.test(pid) ? Number(pid) : undefined };
}
