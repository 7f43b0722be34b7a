// Windows cannot replace a program while it runs. So the installer ends every process whose program is in the
// installation folder or, if PowerShell is missing, every process with the app's name. To survive that, the keeper runs
// from a copy in Codemux's home folder, under another name.
import { existsSync } from 'node:fs';
import { copyFile, cp, mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { VERSION } from '../../../protocol/version';
import type { HomePaths } from '../../system/home';
import { parseMarkerName } from '../wire';
import type { KeeperProgram } from './types';

/** What Electron may load from beside its program when it runs as Node. */
const RUNTIME_FILE = /\.(dll|dat|bin)$/i;

const programIn = (folder: string, { script, companions }: KeeperProgram): KeeperProgram => ({
  runtime: path.join(folder, 'codemux-keeper.exe'),
  script: path.join(folder, path.basename(script)),
  companions,
});

async function copyInto(folder: string, program: KeeperProgram, archive: string): Promise<void> {
  const { runtime, script, companions } = program;
  const copy = programIn(folder, program);
  const installed = path.dirname(runtime);
  await mkdir(folder, { recursive: true });
  await copyFile(runtime, copy.runtime);
  for (const name of await readdir(installed)) {
    if (RUNTIME_FILE.test(name)) await copyFile(path.join(installed, name), path.join(folder, name));
  }
  // Electron reads a file in its archive as if it were in a folder.
  for (const name of [path.basename(script), ...companions])
    await writeFile(path.join(folder, name), await readFile(path.join(path.dirname(script), name)));
  const pty = path.join('node_modules', 'node-pty');
  await cp(path.join(`${archive}.unpacked`, pty), path.join(folder, pty), { recursive: true });
}

/** A copy's name begins with its keeper's build. */
async function removeUnused(copies: string, wanted: string, paths: HomePaths): Promise<void> {
  const running = (await readdir(paths.run)).flatMap((name) => parseMarkerName(name)?.build ?? []);
  for (const name of await readdir(copies)) {
    if (name === wanted || running.some((build) => name.startsWith(build))) continue;
    // A copy that is still locked is removed the next time.
    await rm(path.join(copies, name), { recursive: true, force: true }).catch(() => {});
  }
}

export async function copyKeeper(installed: KeeperProgram, paths: HomePaths, build: string): Promise<KeeperProgram> {
  const archive = installed.script.match(/^.*app\.asar(?=[/\\])/)?.[0];
  // Codemux is running from source, where no installer will replace its files.
  if (!archive) return installed;
  const copies = path.join(paths.home, `${path.parse(installed.script).name}s`);
  const name = `${build}-${VERSION}`;
  const folder = path.join(copies, name);
  if (!existsSync(folder)) {
    // Copy to a temporary name and then rename, so that a crash cannot leave a partial copy in use.
    const tempFolder = path.join(copies, `draft-${name}`);
    await copyInto(tempFolder, installed, archive);
    await rename(tempFolder, folder);
  }
  await removeUnused(copies, name, paths);
  return programIn(folder, installed);
}
