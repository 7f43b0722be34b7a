/** The ways in which a wrapper puts a command between single quotes. */
const quotedForms = (command: string) => [`'\\''`, `'"'"'`].map((quote) => `'${command.replaceAll("'", quote)}'`);

/**
 * Whether a process is the one that runs an agent's background command: the command itself, or a shell that was given
 * it whole, directly or through `eval`. A command that merely contains it does not count.
 */
export function runsCommand(argv: string[], command: string): boolean {
  const line = argv.join(' ');
  if (line === command) return true;
  const script = line.match(/^\S*sh(?: -\w+)*? -\w*c(?: -\w+)* (.*)$/s)?.[1];
  if (script === undefined) return false;
  const evaluated = [...quotedForms(command), ...(/^[\w./-]+$/.test(command) ? [command] : [])];
  return script === command || evaluated.some((word) => `${script} `.includes(`eval ${word} `));
}
