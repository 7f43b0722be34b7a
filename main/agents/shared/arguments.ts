/** Whether a command line has one of these words ahead of any `--`, alone or with its value attached. */
export function hasArgument(argv: string[], wanted: string[]): boolean {
  const end = argv.indexOf('--');
  return argv
    .slice(1, end === -1 ? undefined : end)
    .some((word) => wanted.includes(word.replace(/^(-[^=]+)=.*/s, '$1')));
}
