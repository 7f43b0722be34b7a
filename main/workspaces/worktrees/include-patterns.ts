// Which ignored files a new worktree gets: those that match `.worktreeinclude`, or else the `.env` files.
// Paths here are relative to the top of the checkout and have forward slashes. A folder's path ends with one.
import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { codeOf, messageOf } from '../../../protocol/errors';
import { asTitle } from '../../../protocol/text';
import { readUtf8 } from '../../system/utf8';
import { looksRebuildable } from '../removal/rebuildable';

const INCLUDE_FILE = '.worktreeinclude';
const DEFAULT_PATTERNS = ['.env', '.env.*'];
const MAX_INCLUDE_BYTES = 64 * 1024;
/** Ignored folders of dependencies and build output, beside those that `looksRebuildable` knows. */
const GENERATED = new Set([
  ...['vendor', 'bower_components', 'Pods', 'site-packages', '.yarn', '.pnpm-store', '.gradle', '.terraform'],
  ...['dist', 'build', 'out', 'target', 'coverage', '.cache', '.output', '.direnv'],
]);
/** The time for searching ignored folders that no pattern names. One may hold millions of data files. */
const SEARCH_MS = 700;

const matcherOf = (lines: string[]) => ignore({ ignorecase: false, allowRelativePaths: true }).add(lines);
const foldersNamedBy = (line: string) => (/^[#!]/.test(line) ? [] : line.split('/').slice(0, -1));

class Patterns {
  private readonly matcher: Ignore;
  private readonly namedFolders: Ignore;

  /** `isNarrowed` is for the inside of a generated folder, where only the paths that patterns spell out are searched. */
  constructor(
    private readonly lines: string[],
    readonly isNarrowed = false,
  ) {
    this.matcher = matcherOf(lines);
    this.namedFolders = matcherOf(lines.flatMap(foldersNamedBy).filter((name) => isNarrowed || !name.includes('*')));
  }

  matches(name: string): boolean {
    return this.matcher.ignores(name);
  }

  /** Whether a pattern has this folder's name in its path. */
  leadInto(folder: string): boolean {
    return this.namedFolders.ignores(path.basename(folder));
  }

  narrowedTo(folder: string): Patterns {
    const applies = (line: string) => line.startsWith('!') || foldersNamedBy(line).includes(path.basename(folder));
    return new Patterns(this.lines.filter(applies), true);
  }
}

async function readPatterns(source: string, notes: string[]): Promise<Patterns> {
  const file = path.join(source, INCLUDE_FILE);
  try {
    const stats = await stat(file);
    if (!stats.isFile() || stats.size > MAX_INCLUDE_BYTES) throw new Error('it is not a text file of at most 64 KiB');
    return new Patterns(
      readUtf8(file)
        .replace(/^\ufeff/, '')
        .split(/\r\n?|\n/),
    );
  } catch (error) {
    if (codeOf(error) !== 'ENOENT')
      notes.push(`Could not read ${file}: ${messageOf(error)}. Only .env files were copied.`);
    return new Patterns(DEFAULT_PATTERNS);
  }
}

const isGenerated = (folder: string) =>
  GENERATED.has(path.basename(folder)) || looksRebuildable(folder) || existsSync(path.join(folder, 'CACHEDIR.TAG'));

/** A copy of a virtual environment would be broken, because it holds its own absolute path. */
const cannotBeCopied = (folder: string) => ['.git', 'pyvenv.cfg'].some((name) => existsSync(path.join(folder, name)));

/**
 * `ignored` is git's list, which has an ignored folder without its contents. So `node_modules` costs nothing unless a
 * pattern names it.
 */
export async function findIncluded(source: string, ignored: string[]): Promise<{ files: string[]; notes: string[] }> {
  const files: string[] = [];
  const notes: string[] = [];
  const unsearched = new Set<string>();
  const all = await readPatterns(source, notes);
  const deadline = performance.now() + SEARCH_MS;
  // A map also visits what is added while it is read, so this searches level by level, and each path once.
  const waiting = new Map(ignored.map((name) => [name, { patterns: all, top: name }]));
  for (const [name, { patterns, top }] of waiting) {
    const isMatch = patterns.matches(name);
    if (!name.endsWith('/')) {
      if (isMatch) files.push(name);
      continue;
    }
    const folder = path.join(source, name);
    const isAskedFor = isMatch || patterns.leadInto(name);
    if (!isAskedFor && (patterns.isNarrowed || isGenerated(folder))) continue;
    if (!isAskedFor && performance.now() > deadline) {
      unsearched.add(top);
      continue;
    }
    if (cannotBeCopied(folder)) {
      // `.env` is also a usual name for a virtual environment, and is then not what the pattern means.
      if (isMatch && path.basename(name) !== '.env') {
        notes.push(`${asTitle(name)} was not copied: it is a repository or a virtual environment.`);
      }
      continue;
    }
    const entries = await readdir(folder, { withFileTypes: true }).catch((error) => {
      if (isAskedFor) notes.push(`Could not read ${asTitle(name)}: ${asTitle(messageOf(error))}.`);
      return [];
    });
    const inner = isMatch || patterns.isNarrowed || !isGenerated(folder) ? patterns : patterns.narrowedTo(name);
    for (const entry of entries)
      waiting.set(name + entry.name + (entry.isDirectory() ? '/' : ''), { patterns: inner, top });
  }
  if (unsearched.size > 0) {
    const names = asTitle([...unsearched].join(', '));
    notes.push(`Too large to search in full: ${names}. To copy a file from there, put its path in ${INCLUDE_FILE}.`);
  }
  return { files, notes };
}
