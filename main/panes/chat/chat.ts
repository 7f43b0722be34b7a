// What can be done to a chat, and what a window shows of it.
import path from 'node:path';
import type { ChatSnapshot, ChatState, Prompt } from '../../../protocol/chat';
import { ALLOW } from '../../../protocol/choices';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import type { Asker, Question } from '../../../protocol/questions';
import type { Choice } from '../../agents/shared/chat/driver';
import type { UsageReport } from '../../agents/shared/usage';
import { workOf } from '../../status/state';
import { ensurePrivateFolder } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { Tracker } from '../evidence/tracker';
import type { Questions } from '../questions/questions';
import type { NotedPrompt } from '../turn-feed';
import type { RunPlan } from './agent-run';
import { Conversation } from './conversation';
import { ChatEvidenceCollector } from './evidence-collector';
import { FolderTrust } from './folder-trust';
import { FollowUps } from './follow-ups';
import { Images } from './images';
import { checkChoice, withChoice } from './options';
import { ChatStore, type SavedChat } from './saved-chat';
import { Transcript } from './transcript';
import { TranscriptFile } from './transcript-file';
import { Viewers } from './viewers';

const CUT_OFF = 'The turn was cut off when Codemux stopped.';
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
  cwd(): string;
  isClosed(): boolean;
  plan(saved: SavedChat, trust: FolderTrust): Promise<RunPlan>;
  beforePrompt(text: string): Promise<void>;
  withUndoNote(text: string): NotedPrompt;
  /** The chat has given the tracker new evidence. */
  onEvidence(): void;
  onUsage(report: UsageReport): void;
  onCommandOutput(output: string): void;
}

export class Chat {
  readonly store: ChatStore;
  readonly transcript: Transcript;
  readonly images: Images;
  readonly followUps: FollowUps;
  readonly conversation: Conversation;
  readonly viewers: Viewers = new Viewers(() => this.state());
  private readonly trust: FolderTrust;
  private readonly closing = new AbortController();

  constructor(private readonly parts: Parts) {
    const { notices, questions, folder, tracker } = parts;
    try {
      ensurePrivateFolder(folder);
    } catch (error) {
      notices.add('error', `Could not write to ${folder}: ${messageOf(error)}`);
    }
    this.store = new ChatStore(folder, notices, () => this.viewers.sendSoon());
    this.transcript = new Transcript(new TranscriptFile(path.join(folder, 'transcript.jsonl')), notices);
    this.images = new Images(path.join(folder, 'images'));
    this.followUps = new FollowUps(this.store);
    this.trust = new FolderTrust(parts.trustFile, parts.agent, notices);
    const { store, transcript, images, followUps, viewers } = this;
    this.conversation = new Conversation({
      ...{ label: parts.label, store, transcript, images, followUps, questions },
      asker: () => this.asker(),
      plan: () => parts.plan(store.current, this.trust),
      collector: new ChatEvidenceCollector(tracker, parts.agent),
      tracked: (stateChanged) => (stateChanged ? parts.onEvidence() : viewers.sendSoon()),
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
    const { options, queue, todos, unfinished } = this.store.current;
    const { retrying, subagents, trustOffer } = this.conversation.underway;
    const holding = workOf(this.parts.tracker.state).flatMap(({ id }) => subagents.get(id) ?? []);
    const can_retry = !busy && unfinished !== null;
    return { busy, retrying, can_retry, can_trust: trustOffer !== null, options, queue, todos, subagents: holding };
  }

  snapshot(): ChatSnapshot {
    this.checkVersions();
    return { state: this.state(), draft: this.store.current.draft, items: this.transcript.items() };
  }

  /** Starts a turn, or queues the prompt if a turn is under way. */
  submit(prompt: Prompt): void {
    this.check(prompt);
    const { text, sent } = this.parts.withUndoNote(prompt.text);
    if (this.busy) this.followUps.add({ ...prompt, text });
    else this.conversation.begin({ ...prompt, text });
    sent?.();
  }

  sendQueued(id: string): void {
    this.check(this.followUps.find(id));
    this.submit(this.followUps.take(id));
  }

  retry(): void {
    const { unfinished } = this.store.current;
    if (this.busy || !unfinished) throw new CodemuxError('refused', 'no turn has failed or was cut off here');
    this.submit(unfinished);
  }

  /**
   * Asks the user whether to trust the folder. Trust is given by answering a question, so that the user sees all the
   * settings, and so that no agent can give it.
   */
  askForTrust(): Question {
    const { questions } = this.parts;
    const offer = this.conversation.underway.trustOffer;
    const terms = { topic: `trust ${this.parts.paneId}`, signal: this.closing.signal };
    const opened = offer && questions.open(offer.asking(), this.asker(), terms);
    const question = opened && questions.find(opened.id);
    if (!question) throw new CodemuxError('refused', "this chat leaves out none of its folder's settings");
    void opened.outcome.then((outcome) => {
      if (outcome.state === 'answered' && outcome.answer.choices[0] === ALLOW.id) this.takeTrust(offer.folder);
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

  /** Unlike `busy`, this is also true while only subagents work, and after the app has died in mid-turn. */
  get hasOpenTurn(): boolean {
    return this.store.current.in_turn || this.parts.tracker.state.turn !== null;
  }

  /**
   * Ends the agent, and marks an open turn as failed. Called when the app quits, or finds at start-up that it had died.
   */
  cutOff(): Promise<unknown> {
    return this.conversation.disconnect(this.hasOpenTurn ? CUT_OFF : null);
  }

  /** The chat's files stay, because its pane may be reopened. */
  async close(): Promise<void> {
    this.closing.abort();
    if (this.hasOpenTurn) this.transcript.add({ type: 'notice', text: CLOSED_MID_TURN });
    const ended = this.conversation.disconnect(null);
    this.transcript.stopSaving();
    await ended;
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
    conversation.underway.trustOffer = null;
    const isAtWork = this.hasOpenTurn || conversation.underway.background.size > 0;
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
