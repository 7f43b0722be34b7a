import { accessSync, constants, existsSync } from 'node:fs';
import path from 'node:path';
import { CodemuxError, codeOf } from '../../protocol/errors';
import { findExecutable } from './executables';
import type { Launch } from './types';

function checkFolder(folder: string): void {
  try {
    // The trailing separator makes a plain file fail too.
    accessSync(folder + path.sep, constants.X_OK);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') throw new CodemuxError('not_found', `The folder ${folder} does not exist`);
    throw new CodemuxError('refused', `${folder} is not a folder that you can enter`);
  }
}

/**
 * Checks the folder and the program, and makes `file` absolute. Without this check, a wrong path would show only as an
 * exit code.
 */
export function resolveLaunch(launch: Launch): Launch {
  checkFolder(launch.cwd);
  const isBareName = path.basename(launch.file) === launch.file;
  const wanted = isBareName ? launch.file : path.resolve(launch.cwd, launch.file);
  const file = findExecutable(wanted, launch.env);
  if (file) return { ...launch, file };
  if (isBareName)
    throw new CodemuxError('not_found', `${wanted} is not on the PATH; install it, or give its full path`);
  if (existsSync(wanted)) throw new CodemuxError('refused', `${wanted} is not a program that you can run`);
  throw new CodemuxError('not_found', `The program ${wanted} does not exist`);
}
