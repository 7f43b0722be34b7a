// Replaces files in a checkout, so that neither a crash nor an edit at the same moment loses anything.
//
// The new files are first written to a staging folder in the checkout, which git ignores. A full disk fails there. Then
// each old file is moved into that folder and checked, and its new file is linked into place, which fails if the name is
// taken. The staging folder therefore always shows how far the work has come: `N.old` exists once file N was taken
// away, and `N.new` exists until its replacement is in place.
import fs from 'node:fs';
import { mkdir, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { codeOf } from '../../../protocol/errors';
import { freeFolder } from '../../workspaces/folders';
import { blockingParent, type Change, type FileVersion, LINK, parentsOf, readVersion, statsOf } from './disk';
import { hashOf, type SavedVersion } from './saved-files';

/** This file exists from the first replacement on, and says that every new file was staged. */
const STARTED = 'started';

/** A version of a file, and its name in the staging folder. */
interface Side {
  version: SavedVersion;
  staged: string;
}

interface Step {
  path: string;
  old?: Side;
  new?: Side;
}

const matches = (file: FileVersion | null, { mode, hash }: SavedVersion): boolean =>
  !!file && (file.mode === LINK) === (mode === LINK) && hashOf(file.bytes) === hash;

/** One step for each path. Deletions come first, since a new file may need the name of a folder, or the reverse. */
function stepsOf(writes: Change<SavedVersion>[]): Step[] {
  const steps = new Map<string, Step>();
  for (const [index, { from, to }] of writes.entries()) {
    for (const [side, version] of [
      ['old', from],
      ['new', to],
    ] as const) {
      if (!version) continue;
      const { path } = version;
      steps.set(path, { ...steps.get(path), path, [side]: { version, staged: `${index}.${side}` } });
    }
  }
  return [...steps.values()].sort((one, other) => Number(!!one.new) - Number(!!other.new));
}

/** Removes a folder that holds nothing but empty folders. */
function removeIfEmpty(folder: string): void {
  if (!statsOf(folder)?.isDirectory()) return;
  for (const name of fs.readdirSync(folder)) removeIfEmpty(path.join(folder, name));
  if (fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
}

/** Like a rename, but false if the target exists. */
function moveUnlessTaken(source: string, target: string): boolean {
  try {
    if (statsOf(source)?.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(source, 'buffer'), target);
    else fs.linkSync(source, target);
  } catch (error) {
    if (codeOf(error) === 'EEXIST' || statsOf(target)) return false;
    // Some disks, such as exFAT, have no hard links.
    fs.renameSync(source, target);
    return true;
  }
  fs.unlinkSync(source);
  return true;
}

export class Transaction {
  private readonly staging: string;
  private readonly steps: Step[];

  constructor(
    private readonly root: string,
    id: string,
    writes: Change<SavedVersion>[],
  ) {
    this.staging = path.join(root, `.codemux-undo-${id}`);
    this.steps = stepsOf(writes);
  }

  /** `writes` are those of the constructor, with their contents. It changes none of the checkout's files. */
  async stage(writes: Change[]): Promise<void> {
    await mkdir(this.staging, { mode: 0o700 });
    await writeFile(this.inStaging('.gitignore'), '*\n');
    for (const [index, { to }] of writes.entries()) {
      const file = this.inStaging(`${index}.new`);
      if (to?.mode === LINK) await symlink(to.bytes, file);
      else if (to) {
        await writeFile(file, to.bytes, { flush: true });
        fs.chmodSync(file, to.mode);
      }
    }
  }

  /**
   * Replaces all the files. If one is no longer as it was read, it rolls back and gives that file's path. It is
   * synchronous, so that the app starts no turn and no snapshot half way.
   */
  commit(): string | undefined {
    fs.writeFileSync(this.inStaging(STARTED), '');
    try {
      const edited = this.steps.find((step) => !this.exchange(step.path, step.old, step.new));
      if (edited) this.rollBack();
      return edited?.path;
    } catch (error) {
      this.rollBack();
      throw error;
    }
  }

  /**
   * After a crash: replaces the remaining files, except those that were edited meanwhile. With `onlyRepair`, it completes
   * just the file that was half replaced.
   */
  finish({ onlyRepair }: { onlyRepair: boolean }): void {
    if (!this.has(STARTED)) return;
    for (const step of this.steps) {
      const isBegun = !!step.old && this.has(step.old.staged);
      try {
        if (isBegun || !onlyRepair) this.exchange(step.path, step.old, step.new);
      } catch {
        // The file is listed as not replaced. If it is missing from the checkout, `replaced` throws.
      }
    }
  }

  /**
   * After a crash: if the staging folder has been deleted, as by `git clean -x`, a file that was half replaced has gone with
   * it. This writes it again.
   */
  restoreMissing(bytesOf: (version: SavedVersion) => Buffer): void {
    if (statsOf(this.staging)) return;
    for (const step of this.steps) {
      const target = path.join(this.root, step.path);
      if (!step.old || !step.new || statsOf(target) || blockingParent(this.root, step.path)) continue;
      const { version } = step.old;
      fs.mkdirSync(path.dirname(target), { recursive: true });
      if (version.mode === LINK) fs.symlinkSync(bytesOf(version), target);
      else fs.writeFileSync(target, bytesOf(version), { flag: 'wx', mode: version.mode });
    }
  }

  /** The paths that have been replaced. Throws while the staging folder has the only copy of a file. */
  replaced(): Set<string> {
    const isReplaced = (step: Step): boolean => {
      if (!this.has(STARTED)) {
        // Either nothing was replaced, or the staging folder was deleted after a crash, as by `git clean -x`.
        const file = readVersion(this.root, step.path);
        return step.new ? matches(file, step.new.version) && file?.mode === step.new.version.mode : !file;
      }
      const isTaken = !step.old || this.has(step.old.staged);
      const isPlaced = !step.new || !this.has(step.new.staged);
      if (step.old && isTaken && !isPlaced)
        throw new Error(`${step.path} could not be moved back from ${this.staging}`);
      return isTaken && isPlaced;
    };
    return new Set(this.steps.filter(isReplaced).map(({ path }) => path));
  }

  /** Deletes the staging folder and, as git does, the folders that were left empty. `foldersInUse` stay. */
  cleanUp(foldersInUse: string[]): void {
    const parents = this.has(STARTED) ? this.steps.flatMap((step) => parentsOf(step.path)) : [];
    for (const parent of [...new Set(parents)].sort().reverse()) {
      const folder = path.join(this.root, parent);
      try {
        if (!foldersInUse.includes(folder) && !blockingParent(this.root, parent)) fs.rmdirSync(folder);
      } catch {
        // It is not empty.
      }
    }
    fs.rmSync(this.inStaging(STARTED), { force: true });
    fs.rmSync(this.staging, { recursive: true, force: true });
  }

  private rollBack(): void {
    const replaced = this.replaced();
    for (const step of this.steps.toReversed())
      if (replaced.has(step.path)) this.exchange(step.path, step.new, step.old);
  }

  /** False, with the path as it was, if it does not have the outgoing version. It can be repeated after a crash. */
  private exchange(file: string, outgoing: Side | undefined, incoming: Side | undefined): boolean {
    if (outgoing && !this.has(outgoing.staged)) {
      if (!matches(readVersion(this.root, file), outgoing.version)) return false;
      fs.renameSync(path.join(this.root, file), this.inStaging(outgoing.staged));
    }
    let isDone = false;
    try {
      // The file may have been written between the check and the move.
      const isUnedited = !outgoing || matches(readVersion(this.staging, outgoing.staged), outgoing.version);
      isDone = isUnedited && (!incoming || this.place(incoming.staged, file));
    } finally {
      if (!isDone && outgoing) this.putBack(outgoing.staged, file);
    }
    return isDone;
  }

  private place(staged: string, file: string): boolean {
    if (!this.has(staged)) return true;
    if (blockingParent(this.root, file)) return false;
    const target = path.join(this.root, file);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    removeIfEmpty(target);
    if (moveUnlessTaken(this.inStaging(staged), target)) return true;
    // A crash may have come between the two halves of the move.
    const [inPlace, wanted] = [readVersion(this.root, file), readVersion(this.staging, staged)];
    if (!inPlace || !wanted?.bytes.equals(inPlace.bytes)) return false;
    fs.unlinkSync(this.inStaging(staged));
    return true;
  }

  /** If a new file has taken the name meanwhile, both are kept. */
  private putBack(staged: string, file: string): void {
    if (this.place(staged, file)) return;
    const beside = path.join(this.root, blockingParent(this.root, file) ? path.basename(file) : file);
    fs.renameSync(this.inStaging(staged), freeFolder(`${beside}.before-undo`));
  }

  private inStaging(name: string): string {
    return path.join(this.staging, name);
  }

  private has(name: string): boolean {
    return statsOf(this.inStaging(name)) !== null;
  }
}
