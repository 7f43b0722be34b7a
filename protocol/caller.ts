// Where a command was run, as one word: `TERMINAL` or `TERMINAL@SESSION`.
// The commands of a shared daemon all have the terminal of the pane that started it, but each has its own session.
export interface Caller {
  terminalId?: string;
  session?: string;
}

export const formatCaller = ({ terminalId = '', session }: Caller): string | undefined =>
  (session ? `${terminalId}@${session}` : terminalId) || undefined;

export function parseCaller(word = ''): Caller {
  const [terminalId, session] = word.split('@');
  return { terminalId, session };
}
