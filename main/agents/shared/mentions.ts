/** An agent attaches the file that a mention such as `@src/app.ts` names, also when the mention was only quoted. */
export interface Mentions {
  /** For each kind of pane, matches the at signs that start a mention. Each pattern needs the `g` flag. */
  terminal?: RegExp;
  chat?: RegExp;
  /** An at sign that starts no mention. `\@` by default. */
  escaped?: string;
  /** Matches the end of each picture's path that the agent would attach from pasted text. It needs the `g` flag. */
  pastedPictures?: RegExp;
  /** Escapes whatever else the agent would act on in a terminal. */
  escapeInTerminal?(text: string): string;
}

export const EVERY_AT_SIGN = /@/g;
/** Not the at sign inside a word, as in an email address. */
export const AT_SIGN_BEFORE_WORD = /(?<!\w)@(?=\S)/g;

export function withoutMentions(given: string, mentions: Mentions | undefined, kind: 'terminal' | 'chat'): string {
  const { [kind]: pattern, escaped = '\\@', pastedPictures, escapeInTerminal } = mentions ?? {};
  let text = given;
  if (kind === 'terminal' && pastedPictures) text = text.replace(pastedPictures, '$& (path)');
  if (kind === 'terminal' && escapeInTerminal) text = escapeInTerminal(text);
  const safe = pattern ? text.replace(pattern, escaped) : text;
  // The agents pass the backslash on to the model, which might otherwise copy it into code.
  const explanation = `In this message, read "${escaped}" as a plain at sign: the backslash was added in sending.`;
  return safe === text ? text : `${safe}\n\n${explanation}`;
}
