// Codex loads the skill that `$name` names, also where a quoted log or comment only has a shell variable of that name.

export const NAME_AFTER_DOLLAR = /(?<=\$)[\w:-]+/g;
const ABOUT_ESCAPES = 'In the quotes, read "$\\" as a plain dollar sign: the backslash was added in sending.';

export function withoutQuotedSkills(text: string, isSkill: (name: string) => boolean): string {
  const escaped = (name: string) => (isSkill(name) ? `\\${name}` : name);
  const safe = text.replace(/^>.*/gm, (line) => line.replace(NAME_AFTER_DOLLAR, escaped));
  return safe === text ? text : `${safe}\n\n${ABOUT_ESCAPES}`;
}

/** For a terminal, whose skills are not known. The format of skills allows only these characters in a name. */
export const mayBeSkill = (name: string): boolean => /^[a-z][a-z\d:-]*$/.test(name);
