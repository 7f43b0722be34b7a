// When OpenClaw's approvals are listed: on a word from Codemux's plugin in the gateway, and slowly where there is none.

import { type FSWatcher, watch } from 'node:fs';
import { codeOf, messageOf } from '../../../protocol/errors';
import type { OpenclawMode } from '../../../protocol/openclaw';
import { answersChosen } from '../../agents/shared/install/records';
import type { Questions } from '../../panes/questions/questions';
import type { HomePaths } from '../../system/home';
import { ensurePrivateFolder } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { Connection } from '../../system/rpc/connection';
import type { Ledger } from '../questions/ledger';
import { Approvals } from './approvals';
import { OpenclawCommand } from './command';

const AGENT = 'openclaw';
const POLL_MS = 20_000;
/** For a gateway that is stopped. Its plugin speaks up when it starts. */
const SLOWEST_POLL_MS = 30 * 60_000;

export interface Dependencies {
  paths: HomePaths;
  notices: Notices;
  environment: Promise<Record<string, string>>;
  questions: Questions;
  ledger: Ledger;
}

export class ApprovalPoller {
  private readonly closing = new AbortController();
  private readonly plugins = new Set<Connection>();
  private readonly command: OpenclawCommand;
  private readonly approvals: Approvals;
  private readonly watcher: FSWatcher | undefined;
  private answering = false;
  private isListing = false;
  /** Something has happened since the list that is under way began. */
  private isStale = false;
  private failures = 0;
  private poll: NodeJS.Timeout | undefined;

  constructor(private readonly deps: Dependencies) {
    this.command = new OpenclawCommand(deps.environment, this.closing.signal);
    this.approvals = new Approvals(deps, this.command, () => this.list());
    // `codemux hooks install` switches the mode without telling the app.
    const folder = answersChosen.folder(deps.paths);
    try {
      ensurePrivateFolder(folder);
      this.watcher = watch(folder, () => this.followMode()).on('error', () => {});
    } catch {
      // A home that cannot be written to has been told of, and the mode cannot change in it.
    }
    this.followMode();
  }

  /** Codemux's plugin in the gateway has connected, and will report each change until it disconnects. */
  addPlugin(plugin: Connection): OpenclawMode {
    this.followMode();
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

  private followMode(): void {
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
    const willBeTold = this.plugins.size > 0 && this.failures === 0;
    if (!this.answering || willBeTold) return;
    const delay = Math.min(POLL_MS * 2 ** Math.max(0, this.failures - 1), SLOWEST_POLL_MS);
    this.poll = setTimeout(() => this.list(), delay).unref();
  }

  /** A failure is not "none waiting", so it withdraws nothing. */
  private async listOnce(): Promise<void> {
    try {
      const pending = await this.command.pending();
      this.failures = 0;
      if (this.answering) this.approvals.mirror(pending);
    } catch (error) {
      this.failures++;
      // A gateway that is stopped is nobody's fault. One whose plugin is here is not stopped.
      const isFault =
        codeOf(error) === 'not_found' ? this.failures === 1 : this.plugins.size > 0 && this.failures === 2;
      if (isFault) this.deps.notices.add('error', `OpenClaw's approvals cannot be listed: ${messageOf(error)}`);
    }
  }
}
