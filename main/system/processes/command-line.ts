// Arguments and variables as a Unix kernel keeps them: strings that each end in a zero byte.

export interface CommandLine {
  argv: string[];
  /**
   * `split`: only a line with spaces could be read, so one argument may have become several.
   * `overwritten`: the process has put a title over its arguments, as Node's `process.title` does.
   */
  accuracy: 'exact' | 'split' | 'overwritten';
}

/**
 * Tells real arguments from a process title that has overwritten them. A title is padded with zero bytes, which read as
 * empty arguments. A real empty argument follows an option: `--tools ""`.
 */
export function commandLineFrom(words: string[]): CommandLine {
  const end = words.findLastIndex((word) => word !== '') + 1;
  const isExact = end === words.length || (end === words.length - 1 && !!words[end - 1]?.startsWith('-'));
  return isExact ? { argv: words, accuracy: 'exact' } : { argv: words.slice(0, end), accuracy: 'overwritten' };
}

export function environmentFrom(assignments: string[]): Record<string, string> {
  const pairs = assignments.flatMap((text) => {
    const sign = text.indexOf('=');
    return sign > 0 ? [[text.slice(0, sign), text.slice(sign + 1)]] : [];
  });
  return Object.fromEntries(pairs);
}
