// Codex wraps each command in a shell: `/bin/bash -lc 'npm test'`.

/** The model may name the shell, so only the system's own is left unsaid. */
const WRAPPED = /^(?:\/usr|\/usr\/local|\/opt\/homebrew)?\/bin\/(?:ba|z|da)?sh -l?c (.+)$/s;
const PART = /'([^']*)'|"((?:[^"\\]|\\.)*)"|([^\s'"\\]+)/gsy;

/** What the shell was given, if that is exactly one word. Otherwise all of the command. */
export function scriptOf(command: string): string {
  const word = WRAPPED.exec(command)?.[1] ?? '';
  const parts = [...word.matchAll(PART)];
  if (!word || parts.map(([part]) => part).join('') !== word) return command;
  return parts.map(([, single, double, bare]) => single ?? bare ?? double?.replace(/\\([$`"\\])/g, '$1')).join('');
}
