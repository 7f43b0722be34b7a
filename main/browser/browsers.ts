// The browser sessions of all workspaces, and the files that they keep.
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { CodemuxError } from '../../protocol/errors';
import { Emitter } from '../system/emitter';
import { ensurePrivateFolder, type HomePaths } from '../system/home';
import type { Notices } from '../system/notices';
import { hashOf } from '../system/rpc/http-guard';
import { ownPorts } from '../system/rpc/own-ports';
import type { SettingsFile } from '../system/settings/settings-file';
import { deleteTree } from '../system/trees';
import { startChromium } from './chromium';
import { keepDownloads } from './downloads';
import { Endpoint, type EndpointUse } from './endpoint';
import { allConfinedFolders, confinedFolder, findBrowser } from './executable';
import { guardRequests, resolverRules } from './guard';
import { BrowserSession, type GuardedChromium } from './session';

interface Parts {
  paths: HomePaths;
  notices: Notices;
  settings: SettingsFile;
  /** The user's login environment. */
  environment: Promise<Record<string, string>>;
  isWorkspaceOpen(workspaceId: string): boolean;
}

export class Browsers {
  /** A session's `state` has changed. */
  readonly changed = new Emitter<BrowserSession>();
  /** A client of the endpoint has read a page or acted on it. */
  readonly usedByEndpoint = new Emitter<EndpointUse>();
  readonly endpoint: Endpoint;
  private readonly sessions = new Map<string, BrowserSession>();
  private isStopped = false;

  constructor(private readonly parts: Parts) {
    this.endpoint = new Endpoint({
      ...parts,
      attach: (workspaceId) => this.of(workspaceId).attach(),
      onUse: (use) => this.usedByEndpoint.emit(use),
    });
  }

  /** Starts no process. The session does that when it is used. */
  of(workspaceId: string): BrowserSession {
    const known = this.sessions.get(workspaceId);
    if (known) return known;
    const session = new BrowserSession(workspaceId, {
      folder: this.folderOf(workspaceId, null),
      notices: this.parts.notices,
      launch: () => this.launch(workspaceId),
      guardedPorts: () => ownPorts.all(this.parts.paths),
    });
    session.changed.on(() => this.changed.emit(session));
    this.sessions.set(workspaceId, session);
    return session;
  }

  /** The sessions that have been asked for since the app started. */
  all(): BrowserSession[] {
    return [...this.sessions.values()];
  }

  /** The workspaces that have files here. */
  storedIds(): string[] {
    const { browser } = this.parts.paths;
    return existsSync(browser) ? readdirSync(browser).filter((name) => /^w\d+$/.test(name)) : [];
  }

  /** Deletes a workspace's tabs, logins and downloads. */
  async delete(workspaceId: string): Promise<void> {
    await this.sessions.get(workspaceId)?.close();
    this.sessions.delete(workspaceId);
    for (const confined of [...allConfinedFolders(await this.parts.environment), null]) {
      await deleteTree(this.folderOf(workspaceId, confined));
    }
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    this.endpoint.stop();
    await Promise.all(this.all().map((session) => session.suspend()));
  }

  private folderOf(workspaceId: string, confined: string | null): string {
    const { home, browser } = this.parts.paths;
    return path.join(confined ? path.join(confined, `codemux-${hashOf(home).slice(0, 16)}`) : browser, workspaceId);
  }

  private async launch(workspaceId: string): Promise<GuardedChromium> {
    const { paths, notices, settings, isWorkspaceOpen } = this.parts;
    const env = await this.parts.environment;
    if (this.isStopped) throw new CodemuxError('unavailable', 'Codemux is quitting');
    if (!isWorkspaceOpen(workspaceId)) throw new CodemuxError('not_found', `the workspace ${workspaceId} is closed`);
    const file = findBrowser(settings.current.browser_path, env);
    ensurePrivateFolder(this.folderOf(workspaceId, null));
    const folder = this.folderOf(workspaceId, confinedFolder(file, env));
    const flags = [`--host-resolver-rules=${resolverRules(ownPorts.all(paths)).join(',')}`];
    const chromium = await startChromium({ file, env, flags, profile: path.join(folder, 'profile') });
    try {
      const guardPorts = await guardRequests(chromium.cdp, ownPorts.all(paths));
      chromium.cdp.ended.on(ownPorts.watch(paths, guardPorts));
      return { ...chromium, resetAfterClient: keepDownloads(chromium.cdp, path.join(folder, 'downloads'), notices) };
    } catch (error) {
      await chromium.stop();
      throw error;
    }
  }
}
