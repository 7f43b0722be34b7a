// What can be done to a chat, and what a window shows of it.
import path from 'node:path';
import type { ChatSnapshot, ChatState, Prompt } from '../../../protocol/chat';
import { ALLOW } from '../../../protocol/choices';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import type { Asker, Question } from '../../../protocol/questions';
import type { Choice } from '../../agents/shared/chat/driver';
import type { UsageReport } from '../../agents/shared/usage';
import { restore } from '../../status/saved';
import { workOf } from '../../status/state';
import { ensurePrivateFolder } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { ChatKeepers } from '../chat-keepers/keepers';
import type { RunPlan } from '../chat-keepers/wire';
import type { Tracker } from '../evidence/tracker';
import type { Questions } from '../questions/questions';
import type { NotedPrompt } from '../turn-feed';
import { type Checkpoint, continueEvidence, savedEvidenceOf } from './checkpoint';
import { Conversation } from './conversation';
import { ChatEvidenceCollector } from './evidence-collector';
import { FolderTrust } from './folder-trust';
import { FollowUps } from './follow-ups';
import { Images } from './images';
import { checkChoice, withChoice } from './options';
import { ChatStore, type SavedChat } from './saved-chat';
import { Saver } from './saver';
import { Transcript } from './transcript';
import { TranscriptFile, transcriptIn } from './transcript-file';
import { Viewers } from './viewers';

const SUBMIT_IDS_KEPT = 20;
const CLOSED_MID_TURN = 'The turn was stopped when this chat was closed.';

interface Parts {
  paneId: string;
  agent: string;
  label: string;
  /** Where this chat's files are kept. */
  folder: string;
  trustFile: string;
  tracker: Tracker;
  notices: Notices;
  questions: Questions;
  keepers: ChatKeepers;
  cwd(): string;
  isClosed(): boolean;
  plan(saved: SavedChat, trustFile: string): Promise<RunPlan>;
  beforePrompt(text: string): Promise<void>;
  withUndoNote(text: string): NotedPrompt;
  /** Saves the pane, and notifies its listeners. */
  publish(): void;
  onUsage(report: UsageReport): void;
  onCommandOutput(output: string): void;
}

export class Chat {
  readonly store: ChatStore;
  readonly transcript: Transcript;
  readonly saver: Saver;
  readonly images: Images;
  readonly followUps: FollowUps;
  readonly conversation: Conversation;
  readonly viewers: Viewers = new Viewers(() => this.state());
  private readonly trust: FolderTrust;
  private retriedTurn: number | undefined;
  private readonly closing = new AbortController();
  /** What an earlier run of the app saved about a running agent, until `restore` takes that agent over. */
  private inherited: Checkpoint | null;

  constructor(private readonly parts: Parts) {
    const { notices, questions, keepers, folder, tracker } = parts;
    try {
      ensurePrivateFolder(folder);
    } catch (error) {
      notices.add('error', `Could not write to ${folder}: ${messageOf(error)}`);
    }
    this.store = new ChatStore(folder, notices, () => {
      this.saver.save();
      this.viewers.sendSoon();
    });
    this.transcript = new Transcript(new TranscriptFile(transcriptIn(folder)), notices, {
      now: () => tracker.now(),
      save: () => this.saver.save(),
    });
    this.saver = new Saver({
      ...{ store: this.store, transcript: this.transcript, publish: parts.publish },
      checkpoint: () => this.checkpoint(),
      confirm: () => this.conversation.agentRun?.confirm(),
    });
    this.inherited = this.store.current.checkpoint;
    this.recover();
    this.images = new Images(path.join(folder, 'images'));
    this.followUps = new FollowUps(this.store);
    this.trust = new FolderTrust(parts.trustFile, parts.agent, notices);
    const { store, transcript, saver, images, followUps, viewers } = this;
    this.conversation = new Conversation({
      ...{ label: parts.label, store, transcript, saver, keepers, images, followUps, questions },
      backlogFile: path.join(folder, 'backlog.json'),
      asker: () => this.asker(),
      plan: () => parts.plan(store.current, parts.trustFile),
      collector: new ChatEvidenceCollector(tracker, parts.agent),
      tracked: (stateChanged) => (stateChanged ? saver.save({ pane: true }) : viewers.sendSoon()),
      beforePrompt: parts.beforePrompt,
      printed: parts.onCommandOutput,
      used: parts.onUsage,
    });
    transcript.changed.on(({ item, from }) => viewers.itemChanged(item, from));
  }

  get busy(): boolean {
    return this.conversation.turn !== null;
  }

  state(): ChatState {
    const { busy } = this;
    const { options, queue, todos, unfinished, untrusted_folder } = this.store.current;
    const { retrying, subagents } = this.conversation.underway;
    const holding = workOf(this.parts.tracker.state).flatMap(({ id }) => subagents.get(id) ?? []);
    const can_retry = !busy && unfinished !== null;
    return {
      busy,
      retrying,
      can_retry,
      can_trust: untrusted_folder !== null,
      options,
      queue,
      todos,
      subagents: holding,
    };
  }

  snapshot(): ChatSnapshot {
    this.checkVersions();
    return { state: this.state(), draft: this.store.current.draft, items: this.transcript.items() };
  }

  /** Calls `send`, unless a prompt with this id has been taken already. */
  once(submitId: string | undefined, send: () => void): void {
    const { store } = this;
    if (submitId && store.current.submit_ids.includes(submitId)) return;
    this.saver.together(() => {
      send();
      if (submitId) store.change({ submit_ids: [...store.current.submit_ids, submitId].slice(-SUBMIT_IDS_KEPT) });
    });
  }

  /**
   * Starts a turn, or queues the prompt if a turn is under way. With `steer`, that turn gets the prompt if the agent can
   * take it.
   */
  submit(written: Prompt, { steer = false } = {}): void {
    this.check(written);
    const { text, sent } = this.parts.withUndoNote(written.text);
    const prompt = { ...written, text };
    if (!this.busy) this.saver.together(() => this.conversation.begin(prompt));
    else if (!steer || !this.conversation.steer(prompt)) this.followUps.add(prompt);
    sent?.();
  }

  sendQueued(id: string, steer = false): void {
    this.check(this.followUps.find(id));
    this.saver.together(() => this.submit(this.followUps.take(id), { steer }));
  }

  retry(): void {
    const { unfinished } = this.store.current;
    // The second click of a double click finds the retry running already.
    if (this.busy && this.conversation.turn?.number === this.retriedTurn) return;
    if (this.busy || !unfinished) throw new CodemuxError('refused', 'no turn has failed or was cut off here');
    this.submit(unfinished);
    this.retriedTurn = this.conversation.turn?.number;
  }

  /** Does nothing if a compaction is running or queued already. */
  compact(): void {
    const { options, unfinished, queue } = this.store.current;
    const text = options.compact_prompt;
    if (!text) throw new CodemuxError('refused', `${this.parts.label} offers no way to compact in a chat`);
    const waiting = this.busy ? [unfinished, ...queue.filter(({ held }) => !held)] : [];
    if (!waiting.some((prompt) => prompt?.text === text)) this.submit({ text, images: [] });
  }

  /**
   * Asks the user whether to trust the folder. Trust is given by answering a question, so that the user sees all the
   * settings, and so that no agent can give it.
   */
  async askForTrust(): Promise<Question> {
    const { questions } = this.parts;
    // Only a driver knows what its agent would load, so an agent that has exited is started again.
    const asking = this.store.current.untrusted_folder && (await this.conversation.connect().trustAsking());
    const folder = this.store.current.untrusted_folder;
    const terms = { topic: `trust ${this.parts.paneId}`, signal: this.closing.signal };
    const opened = asking && questions.open(asking, this.asker(), terms);
    const question = opened && questions.find(opened.id);
    if (!question || !folder) throw new CodemuxError('refused', "this chat leaves out none of its folder's settings");
    void opened.outcome.then((outcome) => {
      if (outcome.state === 'answered' && outcome.answer.choices[0] === ALLOW.id) this.takeTrust(folder);
    });
    return question;
  }

  keepDraft(draft: Prompt): void {
    this.checkVersions();
    this.store.change({ draft });
  }

  /** Changes the model, the permission mode or the effort. An agent that is not running gets the choice when it next starts. */
  async configure(choice: Choice): Promise<void> {
    this.checkVersions();
    const driver = await this.conversation.agentRun?.ready;
    checkChoice(this.store.current, choice);
    await driver?.configure(choice).catch((error) => {
      throw new CodemuxError('refused', messageOf(error));
    });
    if (!this.parts.isClosed()) this.store.change(withChoice(this.store.current, choice));
  }

  /** Takes over the agent if it has outlived the earlier run of the app. Otherwise none starts until the next prompt. */
  async restore(): Promise<void> {
    const { inherited, conversation } = this;
    this.inherited = null;
    if (inherited) {
      continueEvidence(this.parts.tracker, inherited.evidence);
      await this.saver.together(() => conversation.takeOver(inherited));
    } else if (conversation.hasOpenTurn) void conversation.cutOff();
    else this.followUps.hold();
  }

  /** A turn that was cut off by closing the pane does not count as failed, because the user chose to close it. */
  async reopen(): Promise<void> {
    this.inherited = null;
    await this.conversation.disconnect(null);
  }

  /** The app is quitting. Without `end`, the agent goes on. */
  async shutDown({ end }: { end: boolean }): Promise<void> {
    await (end ? this.conversation.cutOff() : this.conversation.leave());
    this.saver.stop();
  }

  /** The chat's files stay, because its pane may be reopened. */
  async close(): Promise<void> {
    this.closing.abort();
    if (this.conversation.hasOpenTurn) this.transcript.add({ type: 'notice', text: CLOSED_MID_TURN });
    const ended = this.conversation.disconnect(null);
    this.saver.stop();
    await ended;
  }

  private checkpoint(): Checkpoint | null {
    const running = this.conversation.saved;
    if (!running) return this.inherited;
    const evidence = savedEvidenceOf(this.parts.tracker.evidence);
    return { ...running, evidence, overflowing: this.transcript.overflowingItems() };
  }

  /** Brings the transcript and the pane's result level with chat.json, which is written before their own files. */
  private recover(): void {
    const { checkpoint, unwritten } = this.store.current;
    if (checkpoint) this.parts.tracker.load(() => restore(checkpoint.evidence.state, Date.now()));
    if (!checkpoint && unwritten.length === 0) return;
    const isOfRun = (id: string) => !!checkpoint && id.includes(`${checkpoint.run.id}:`);
    try {
      this.transcript.recover(unwritten, checkpoint?.overflowing ?? [], isOfRun);
    } catch (error) {
      this.parts.notices.add('error', messageOf(error));
    }
  }

  private asker(): Asker {
    const { paneId, agent, cwd } = this.parts;
    return { pane_id: paneId, key: null, agent, cwd: cwd(), hides_dialog: false };
  }

  /**
   * Applies the user's decision to trust a folder. An agent reads its settings only when it starts, so it is restarted,
   * unless that would lose work.
   */
  private takeTrust(folder: string): void {
    const { conversation } = this;
    this.trust.trust(folder);
    this.store.change({ untrusted_folder: null });
    const isAtWork = conversation.hasOpenTurn || conversation.underway.background.size > 0;
    const when = isAtWork ? `when ${this.parts.label} next starts, as it is still at work` : 'from the next prompt';
    this.transcript.add({ type: 'notice', text: `You trusted this folder. Its settings apply ${when}.` });
    if (!isAtWork) void conversation.disconnect(null);
  }

  private check({ text, images }: Prompt): void {
    this.checkVersions();
    if (text.trim() === '' && images.length === 0) {
      throw new CodemuxError('empty_agent_prompt', 'the prompt is empty; give some text');
    }
    if (images.length > 0 && this.conversation.agentRun?.driver && !this.store.current.options.takes_images) {
      throw new CodemuxError('refused', `${this.parts.label} takes no images; remove them`);
    }
    this.images.check(images);
  }

  private checkVersions(): void {
    this.store.checkVersion();
    this.transcript.checkVersion();
  }
}
