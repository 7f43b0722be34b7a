// Runs a bundle with the bytecode that V8 made of it last time. Node's own cache of this kind needs Node 22.
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { Script } from 'node:vm';
import { writeAtomically } from './files';

/**
 * The bytecode is saved after this delay. By then the app has started, and V8 has not yet discarded the functions that
 * only start-up uses.
 */
const SAVE_AFTER_MS = 10_000;

/**
 * Whether the current user owns the folder. Cached bytecode runs like any program, so under sudo, root must not load it
 * from the home of the user who ran sudo.
 */
function isOwnedByCurrentUser(folder: string): boolean {
  const { uid } = statSync(folder);
  return uid === (process.getuid?.() ?? uid);
}

/**
 * The cache file begins with a copy of the source that it was compiled from. That copy is compared here, because V8
 * itself checks only the source's length.
 */
function readBytecode(file: string, source: Buffer): Buffer | undefined {
  try {
    const saved = isOwnedByCurrentUser(path.dirname(file)) ? readFileSync(file) : undefined;
    return saved?.subarray(0, source.length).equals(source) ? saved.subarray(source.length) : undefined;
  } catch {
    return undefined;
  }
}

function saveLater(file: string, source: Buffer, script: Script): void {
  const save = () => {
    clearTimeout(timer);
    process.off('exit', save);
    try {
      if (isOwnedByCurrentUser(path.dirname(file)))
        writeAtomically(file, Buffer.concat([source, script.createCachedData()]));
    } catch {
      // A failed save is harmless: the next start just runs without the cache.
    }
  };
  const timer = setTimeout(save, SAVE_AFTER_MS).unref();
  process.on('exit', save);
}

/** Gives the bundle's exports. Nothing is kept until `cacheFolder` exists, so a command leaves no trace of its own. */
export function runBundle(bundle: string, cacheFolder: string, require: NodeJS.Require): unknown {
  const file = path.join(cacheFolder, `${path.basename(bundle)}.${process.versions.electron ? 'electron' : 'node'}`);
  const source = readFileSync(bundle);
  const cachedData = readBytecode(file, source);
  // The wrapper shares the source's first line, so that stack traces keep the right line numbers.
  const script = new Script(`(function (module, require, __dirname) {${source}\n})`, { filename: bundle, cachedData });
  if (!cachedData || script.cachedDataRejected) saveLater(file, source, script);
  const module = { exports: {} };
  script.runInThisContext()(module, require, path.dirname(bundle));
  return module.exports;
}
