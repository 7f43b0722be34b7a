// Decides when to list OpenClaw's approvals: when Codemux's plugin in the gateway reports a change, or else by polling.

import { type FSWatcher, watch } from 'node:fs';
import { codeOf, messageOf } from '../../../protocol/errors';
import type { OpenclawMode } from '../../../protocol/openclaw';
import { answersChosen } from '../../agents/shared/install/records';
import type { Questions } from '../../panes/questions/questions';
import { ensurePrivateFolder, type HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { Connection } from '../../system/rpc/connection';
import type { Inbox } from '../questions/inbox';
import { Approvals } from './approvals';
import { OpenclawCommand } from './command';

const AGENT = 'openclaw';
const POLL_MS = 20_000;
/**
 * The longest polling interval, which is reached while the gateway is stopped. Codemux's plugin in the gateway connects
 * when the gateway starts again.
 */
const SLOWEST_POLL_MS = 30 * 60_000;

export interface Dependencies {
  paths: HomePaths;
  notices: Notices;
  environment: Promise<Record<string, string>>;
  questions: Questions;
  inbox: Inbox;
}

export class ApprovalPoller {
  private readonly closing = new AbortController();
  private readonly plugins = new Set<Connection>();
  private readonly command: OpenclawCommand;
  private readonly approvals: Approvals;
  private readonly watcher: FSWatcher | undefined;
  private answering = false;
  private isListing = false;
  /** True if a change was reported while `list` was running, so that the approvals must be listed again. */
  private isStale = false;
  private failures = 0;
  private poll: NodeJS.Timeout | undefined;

  constructor(private readonly deps: Dependencies) {
    this.command = new OpenclawCommand(deps.environment, this.closing.signal);
    this.approvals = new Approvals(deps, this.command, () => this.list());
    // Watch the folder, because `codemux hooks install` turns answering on or off without telling the app.
    const folder = answersChosen.folder(deps.paths);
    try {
      ensurePrivateFolder(folder);
      this.watcher = watch(folder, () => this.readMode()).on('error', () => {});
    } catch {
      // Start-up has already reported an unwritable home folder, and answering cannot be turned on or off in such a
      // folder.
    }
    this.readMode();
  }

  /** Codemux's plugin in the gateway has connected, and will report each change until it disconnects. */
  addPlugin(plugin: Connection): OpenclawMode {
    this.readMode();
    plugin.keepOpen();
    this.plugins.add(plugin);
    plugin.onClose(() => this.plugins.delete(plugin) && this.list());
    return { answering: this.answering };
  }

  close(): void {
    this.answering = false;
    this.watcher?.close();
    clearTimeout(this.poll);
    this.closing.abort();
  }

  private readMode(): void {
    const answering = answersChosen.has(this.deps.paths, AGENT);
    if (answering === this.answering) return;
    this.answering = answering;
    for (const plugin of this.plugins) plugin.send({ event: 'openclaw', data: { answering } });
    if (answering) void this.list();
    else this.approvals.mirror([]);
  }

  async list(): Promise<void> {
    clearTimeout(this.poll);
    this.isStale = true;
    if (this.isListing) return;
    this.isListing = true;
    while (this.isStale && this.answering) {
      this.isStale = false;
      await this.listOnce();
    }
    this.isListing = false;
    const hasPluginUpdates = this.plugins.size > 0 && this.failures === 0;
    if (!this.answering || hasPluginUpdates) return;
    const delay = Math.min(POLL_MS * 2 ** Math.max(0, this.failures - 1), SLOWEST_POLL_MS);
    this.poll = setTimeout(() => this.list(), delay).unref();
  }

  /** A failure does not mean that no approvals are pending, so it withdraws no question. */
  private async listOnce(): Promise<void> {
    try {
      const pending = await this.command.pending();
      this.failures = 0;
      if (this.answering) this.approvals.mirror(pending);
    } catch (error) {
      this.failures++;
      // A stopped gateway is normal. Report only a missing command, or a second failure while the plugin is connected.
      const shouldReport =
        codeOf(error) === 'not_found' ? this.failures === 1 : this.plugins.size > 0 && this.failures === 2;
      if (shouldReport) this.deps.notices.add('error', `OpenClaw's approvals cannot be listed: ${messageOf(error)}`);
    }
  }
}
