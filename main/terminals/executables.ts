import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';

const WINDOWS = process.platform === 'win32';

/** Windows ignores the case of a variable's name, and usually spells this one `Path`. */
export const pathVariable = (env: Record<string, string>): string =>
  (WINDOWS && Object.keys(env).find((name) => name.toUpperCase() === 'PATH')) || 'PATH';

export const pathEntries = (env: Record<string, string>): string[] =>
  (env[pathVariable(env)] ?? '').split(path.delimiter).filter(Boolean);

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function withExtensions(file: string, env: Record<string, string>): string[] {
  if (!WINDOWS) return [file];
  const extensions = (env.PATHEXT ?? '.COM;.EXE;.BAT;.CMD').toLowerCase().split(';').filter(Boolean);
  return extensions.includes(path.extname(file).toLowerCase()) ? [file] : extensions.map((end) => file + end);
}

/** Searches the PATH. Relative entries are skipped, because they would let a cloned repository supply the program. */
export function findExecutable(name: string, env: Record<string, string>): string | null {
  const folders = pathEntries(env).filter((folder) => path.isAbsolute(folder));
  const places = path.basename(name) === name ? folders.map((folder) => path.join(folder, name)) : [path.resolve(name)];
  return places.flatMap((place) => withExtensions(place, env)).find(isExecutable) ?? null;
}

/** As `findExecutable`, but a relative path starts from `cwd`. */
export const findProgram = (name: string, cwd: string, env: Record<string, string>): string | null =>
  findExecutable(/[/\\]/.test(name) ? path.resolve(cwd, name) : name, env);
