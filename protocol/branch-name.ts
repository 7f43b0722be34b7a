// The branch name that a task gets from its prompt. The window shows it as the user types, and the core makes it.

const MAX_WORDS = 5;
/** A character takes up to 4 bytes, and a file name at most 255. */
const MAX_CHARACTERS = 40;
const PROMPT_START_CHARS = 500;
const FILLERS = new Set(['a', 'an', 'the', 'please']);
/** A name that was cut short should not end on one of these. */
const DANGLING_WORDS = /(-(and|or|to|of|in|on|for|with|from|so|that|when))+$/;

/** `Fix the login page!` gives `fix-login-page`. Letters of any script stay. A prompt with none gives `task`. */
export function branchNameFor(prompt: string): string {
  const plain = prompt.trimStart().slice(0, PROMPT_START_CHARS).normalize('NFKC').toLowerCase().replace(/['’]/g, '');
  const words = plain.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  const kept = words.filter((word) => !FILLERS.has(word));
  const joined = kept
    .slice(0, MAX_WORDS)
    .join('-')
    .replace(DANGLING_WORDS, (end) => (kept.length > MAX_WORDS ? '' : end))
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '');
  const name = [...joined].slice(0, MAX_CHARACTERS).join('').replace(/-+$/, '');
  // On a disk that ignores case, git would take `head` for HEAD.
  return name === '' || name === 'head' ? 'task' : name;
}
