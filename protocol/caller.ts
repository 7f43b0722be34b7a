// Where a command was run, as one word: `TERMINAL`, `TERMINAL@SESSION` or `TERMINAL@SESSION@PID`. The terminal id comes
// from an inherited environment variable, so it may be wrong. The command's pid proves which terminal it runs in. If it
// runs under a daemon that several panes share, the agent's session id identifies the pane instead.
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
