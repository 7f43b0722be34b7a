// Codex wraps each command in a shell: `/bin/bash -lc 'npm test'`.

/** Only a shell in a system folder is hidden from the user, because the model can choose any program as the shell. */
const WRAPPED = /^(?:\/usr|\/usr\/local|\/opt\/homebrew)?\/bin\/(?:ba|z|da)?sh -l?c (.+)$/s;
const PART = /'([^']*)'|"((?:[^"\\]|\\.)*)"|([^\s'"\\]+)/gsy;

/** The script that the shell was given, if that is exactly one shell word. Otherwise the whole command. */
export function scriptOf(command: string): string {
  const word = WRAPPED.exec(command)?.[1] ?? '';
  const parts = [...word.matchAll(PART)];
  if (!word || parts.map(([part]) => part).join('') !== word) return command;
  return parts.map(([, single, double, bare]) => single ?? bare ?? double?.replace(/\\([$`"\\])/g, '$1')).join('');
}
