// The two things in a prompt's text that are more than words: a slash command, and mentions of files.

/** The slash command that a prompt starts with. A path such as `/etc/hosts` is none. */
export function commandIn(text: string): { name: string; args: string } | null {
  const [, name, args = ''] = /^\/([^\s/]+)(?:\s(.*))?$/s.exec(text) ?? [];
  return name ? { name, args: args.trim() } : null;
}

export const mentionOf = (path: string): string => (/\s/.test(path) ? `@"${path}"` : `@${path}`);

/** The paths that a prompt may mention. One that is followed by punctuation is listed with and without it. */
export const mentionedIn = (text: string): string[] =>
  [...text.matchAll(/(?<!\S)@(?:"([^"\n]+)"|(\S{1,4096}))/g)].flatMap(([, quoted, bare = '']) =>
    quoted ? quoted : [bare, bare.replace(/[.,;:!?)]{1,3}$/, '')],
  );
