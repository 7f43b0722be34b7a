// The TCP ports of Codemux's own servers, which the pages in a workspace's browser must not reach.
import { existsSync, readdirSync, watch } from 'node:fs';
import type { AddressInfo, Server } from 'node:net';
import path from 'node:path';
import { Emitter } from '../emitter';
import { readIfPresent } from '../files';
import { ensurePrivateFolder, type HomePaths } from '../home';

const inThisProcess = new Set<number>();
const changed = new Emitter();

const keepersFolder = (paths: HomePaths) => path.join(paths.hooks, 'keepers');

/** Each keeper has an address file, whose second word is its port for hooks. */
function ofKeepers(paths: HomePaths): number[] {
  const folder = keepersFolder(paths);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.flatMap((name) => Number(readIfPresent(path.join(folder, name))?.split(' ')[1]) || []);
}

export const ownPorts = {
  /** Counts a server that has begun to listen, until it closes. */
  add(server: Server): void {
    const { port } = server.address() as AddressInfo;
    inThisProcess.add(port);
    server.once('close', () => {
      inThisProcess.delete(port);
      changed.emit();
    });
    changed.emit();
  },

  all: (paths: HomePaths): number[] => [...inThisProcess, ...ofKeepers(paths)],

  /** Returns the function that stops watching. */
  watch(paths: HomePaths, listener: (ports: number[]) => void): () => void {
    const tell = () => listener(ownPorts.all(paths));
    ensurePrivateFolder(keepersFolder(paths));
    const watcher = watch(keepersFolder(paths), { persistent: false }, tell).on('error', () => {});
    const stop = changed.on(tell);
    return () => {
      watcher.close();
      stop();
    };
  },
};
