// Runs a bundle with the bytecode that V8 made of it last time. Node's own cache of this kind needs Node 22.
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { Script } from 'node:vm';
import { writeAtomically } from './files';

/** By then an app has started, and V8 has not yet dropped the functions that only a start needs. */
const SAVE_AFTER_MS = 10_000;

/** Bytecode is trusted as a program is, so root takes none from the home of the user who ran sudo. */
function isOurs(folder: string): boolean {
  const { uid } = statSync(folder);
  return uid === (process.getuid?.() ?? uid);
}

/** The file begins with the source that it was made from, of which V8 would compare only the length. */
function readBytecode(file: string, source: Buffer): Buffer | undefined {
  try {
    const saved = isOurs(path.dirname(file)) ? readFileSync(file) : undefined;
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
      if (isOurs(path.dirname(file))) writeAtomically(file, Buffer.concat([source, script.createCachedData()]));
    } catch {
      // The next start is as slow as this one.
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
  // On the source's first line, so that stack traces name the right ones.
  const script = new Script(`(function (module, require, __dirname) {${source}\n})`, { filename: bundle, cachedData });
  if (!cachedData || script.cachedDataRejected) saveLater(file, source, script);
  const module = { exports: {} };
  script.runInThisContext()(module, require, path.dirname(bundle));
  return module.exports;
}
