// Where a command was run, as one word: `TERMINAL`, `TERMINAL@SESSION` or `TERMINAL@SESSION@PID`.
// The terminal is only inherited. The command's pid, or under a shared daemon its session, proves where it runs.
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
