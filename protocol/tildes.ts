/** A sentence with `~` for the user's home, in each path that is not quoted. */
export const withTildes = (text: string, home: string): string =>
  ` ${text}`.replaceAll(` ${home}/`, ' ~/').replaceAll(`(${home}/`, '(~/').slice(1);
