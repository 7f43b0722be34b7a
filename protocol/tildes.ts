/** Replaces the user's home folder with `~` in each unquoted path of a sentence. */
export const withTildes = (text: string, home: string): string =>
  ` ${text}`.replaceAll(` ${home}/`, ' ~/').replaceAll(`(${home}/`, '(~/').slice(1);
