// `codemux serve`: the core, with a browser for its window.
import path from 'node:path';
import { CodemuxError } from '../../protocol/errors';
import type { AppNotice } from '../../protocol/view';
import type { HomePaths } from '../system/home';
import { claimHome } from '../system/instance';
import type { Connect } from '../system/rpc/connection';
import { serveBrowser } from './carriers/browser';
import { startCore } from './core';
import { beginStartup } from './startup';

interface ServeOptions {
  paths: HomePaths;
  distFolder: string;
  port: number;
  /** A folder to open. */
  folder?: string;
  onReady(url: string): void;
  onNotice(notice: AppNotice): void;
}

/** Resolves when the app has been told to quit, and has stopped. */
export async function serve({ paths, distFolder, port, folder, onReady, onNotice }: ServeOptions): Promise<void> {
  const release = await claimHome(paths);
  if (!release)
    throw new CodemuxError('refused', `Codemux is already running for ${paths.home}; stop it with codemux quit`);
  try {
    let quit: (options: { end: boolean }) => void = () => {};
    const quitting = new Promise<{ end: boolean }>((resolve) => {
      quit = resolve;
    });
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => quit({ end: false }));

    // Listen first, so that a port in use fails before anything has started. No client can connect before the core is
    // up, because the address with its secret is printed only then.
    const connect: Connect = (send) => core.connect(send);
    const url = await serveBrowser({ port, rendererFolder: path.join(distFolder, 'renderer'), connect });
    const core = await startCore(await beginStartup(paths, distFolder), {
      mode: 'serve',
      show: async () => url,
      pickFolder: async () => null,
      quit,
    });
    try {
      await core.listening;
      const { notices, workspaces } = core;
      if (folder) await workspaces.open(folder);
      onReady(url);
      notices.all.forEach(onNotice);
      notices.added.on(onNotice);
      await quitting;
    } finally {
      quit({ end: false });
      await core.stop(await quitting);
    }
  } finally {
    release();
  }
}
