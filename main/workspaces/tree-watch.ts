// Notices changes to the files of one repository, except for those that git ignores.
//
// macOS and Windows watch a whole tree with one handle. Linux needs one inotify watch for each folder, and Node's
// `recursive` option would spend one on every file, node_modules included. So there the folders are walked here.
import { type FSWatcher, lstatSync, readFileSync, watch } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';

/** All of a user's programs share the system's watches, and editors and dev servers fail when those run out. */
const SHARE_OF_WATCHES = 1 / 4;
const OLD_DEFAULT_LIMIT = 8192;
const MAX_FOLDERS_PER_TREE = 20_000;

/** How many more folders may be watched. All trees share one. */
export interface WatchBudget {
  left: number;
}

export function systemBudget(): WatchBudget {
  try {
    return {
      left: Math.floor(Number(readFileSync('/proc/sys/fs/inotify/max_user_watches', 'utf8')) * SHARE_OF_WATCHES),
    };
  } catch {
    return { left: OLD_DEFAULT_LIMIT * SHARE_OF_WATCHES };
  }
}

export function tryWatch(folder: string, listener: (name: string) => void, recursive = false): FSWatcher | null {
  try {
    return watch(folder, { persistent: false, recursive }, (_, name) => listener(name ?? '')).on('error', () =>
      listener(''),
    );
  } catch {
    // The folder is gone, or the system has no watches left. Commands, agents' turns and clicks still cause a read.
    return null;
  }
}

function isRealFolder(file: string): boolean {
  try {
    return lstatSync(file).isDirectory();
  } catch {
    return false;
  }
}

/** Paths here are as git prints them: from the root, with forward slashes, and a folder's ends in a slash. */
export class TreeWatch {
  /** False if some folders have no watch, so that changes in them go unnoticed. */
  isComplete = true;
  private watchers = new Map<string, FSWatcher>();
  private ignored = new Set<string>();
  private foldersChanged = true;
  private isClosed = false;

  constructor(
    readonly root: string,
    private readonly onChange: () => void,
    private readonly budget: WatchBudget,
    private readonly isRecursive = process.platform !== 'linux',
  ) {}

  get isWatching(): boolean {
    return this.watchers.size > 0;
  }

  /** Call this after each read of the repository, and not twice at once. It costs little unless folders have changed. */
  async update(ignored: string[]): Promise<void> {
    const foldersOf = (paths: Iterable<string>) => [...paths].filter((name) => name.endsWith('/')).join('\0');
    const isOutdated = this.foldersChanged || foldersOf(ignored) !== foldersOf(this.ignored);
    this.ignored = new Set(ignored);
    this.foldersChanged = false;
    if (!isOutdated || this.isClosed) return;
    // Every watcher is replaced, because one follows its folder when that is moved, and dies when it is deleted.
    const previous = this.watchers;
    this.watchers = new Map();
    this.budget.left += previous.size;
    this.isComplete = true;
    if (this.isRecursive) this.add('');
    else await this.walk();
    for (const watcher of previous.values()) watcher.close();
    // A file may have changed in a new folder after git had read it, and before it was watched.
    if ([...this.watchers.keys()].some((folder) => !previous.has(folder) && (folder || this.isRecursive)))
      this.onChange();
  }

  close(): void {
    this.isClosed = true;
    for (const watcher of this.watchers.values()) watcher.close();
    this.budget.left += this.watchers.size;
    this.watchers.clear();
  }

  /** Breadth first, so that the deepest folders are those left out when the budget ends. */
  private async walk(): Promise<void> {
    const queue = [''];
    for (const folder of queue) {
      if (this.isClosed) return;
      if (folder && (this.budget.left <= 0 || this.watchers.size >= MAX_FOLDERS_PER_TREE)) {
        this.isComplete = false;
        return;
      }
      // The watch comes first, so that a subfolder is either listed or reported.
      this.add(folder);
      const entries = await readdir(path.join(this.root, folder), { withFileTypes: true }).catch(() => []);
      // The files of a submodule, or of any other repository inside this one, are not counted.
      if (folder && entries.some(({ name }) => name === '.git')) continue;
      for (const entry of entries) {
        const subfolder = `${folder}${entry.name}/`;
        if (entry.isDirectory() && !this.isIgnored(subfolder)) queue.push(subfolder);
      }
    }
  }

  private add(folder: string): void {
    const listener = (name: string) => this.noticed(folder + name.replaceAll(path.sep, '/'));
    const watcher = tryWatch(path.join(this.root, folder), listener, this.isRecursive);
    if (watcher) {
      this.watchers.set(folder, watcher);
      this.budget.left--;
    } else this.isComplete = false;
  }

  private isIgnored(name: string): boolean {
    const folders = [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index + 1));
    return name.startsWith('.git/') || [name, ...folders].some((one) => this.ignored.has(one));
  }

  private noticed(name: string): void {
    // A `.gitignore` may ignore itself, and still decides what else is.
    if (this.isIgnored(name.endsWith('.gitignore') ? `${path.posix.dirname(name)}/` : name)) return;
    // The root may have been replaced. An event about the watched folder itself has that folder's name.
    this.foldersChanged ||=
      name === '' ||
      name === path.basename(this.root) ||
      (!this.isRecursive && (this.watchers.has(`${name}/`) || isRealFolder(path.join(this.root, name))));
    this.onChange();
  }
}
