/**
 * For each kind of pane, matches the at signs that the agent reads as the start of a mention, such as `@src/app.ts`.
 * It then attaches that file, also when the mention was only quoted. Each pattern needs the `g` flag.
 */
export type Mentions = Partial<Record<'terminal' | 'chat', RegExp>>;

export const EVERY_AT_SIGN = /@/g;
/** Not the at sign inside a word, as in an email address. */
export const AT_SIGN_BEFORE_WORD = /(?<![\w\\])@(?=\S)/g;

/** The agents pass the backslash on to the model, which might otherwise copy it into code. */
const EXPLANATION = 'In this message, read \\@ as a plain at sign: the backslash was added in sending.';

export function withoutMentions(text: string, mention: RegExp | undefined): string {
  const escaped = mention ? text.replace(mention, '\\@') : text;
  return escaped === text ? text : `${escaped}\n\n${EXPLANATION}`;
}
