// Turns OpenClaw's pending approvals into questions. An approval that nobody answers stays pending in OpenClaw.

import { ALLOW, DENY } from '../../../protocol/choices';
import { messageOf } from '../../../protocol/errors';
import type { Asker, Asking, QuestionOutcome } from '../../../protocol/questions';
import { asTitle } from '../../../protocol/text';
import type { Questions } from '../../panes/questions/questions';
import type { Notices } from '../../system/notices';
import type { Inbox } from '../questions/inbox';
import type { Approval, OpenclawCommand } from './command';

const ASKER: Asker = { pane_id: null, key: null, agent: 'openclaw', cwd: null, hides_dialog: false };

/** A gateway can run several agents, and calls its first one `main`. */
const askerOf = ({ agentId }: Approval): Asker =>
  agentId && agentId !== 'main' ? { ...ASKER, subagent: asTitle(agentId) } : ASKER;

/** OpenClaw's list does not say whether it would accept "always", so that choice is not offered. */
const askingOf = ({ kind, summary }: Approval): Asking => ({
  kind: 'permission',
  text: asTitle(kind === 'exec' ? `Run: ${summary}` : summary),
  body: { format: kind === 'exec' ? 'command' : 'text', text: summary },
  choices: [ALLOW, DENY],
});

interface Dependencies {
  questions: Questions;
  notices: Notices;
  inbox: Inbox;
}

export class Approvals {
  /** The approvals that have a question, by id, each with the controller that withdraws it. */
  private readonly asked = new Map<string, AbortController>();

  constructor(
    private readonly deps: Dependencies,
    private readonly command: OpenclawCommand,
    private readonly listAgain: () => void,
  ) {}

  mirror(pending: Approval[]): void {
    for (const [id, withdrawal] of this.asked) {
      if (pending.some((approval) => approval.id === id)) continue;
      this.asked.delete(id);
      withdrawal.abort();
    }
    for (const approval of pending) if (!this.asked.has(approval.id)) this.ask(approval);
  }

  private ask(approval: Approval): void {
    const { questions, notices } = this.deps;
    const withdrawal = new AbortController();
    this.asked.set(approval.id, withdrawal);
    try {
      const terms = { ttlMs: Math.max(0, approval.expiresAtMs - Date.now()), signal: withdrawal.signal };
      void questions
        .open(askingOf(approval), askerOf(approval), terms)
        .outcome.then((outcome) => this.deliver(approval, outcome));
    } catch {
      notices.add('error', 'An approval is too long to show, or too many wait. Answer it in OpenClaw.');
    }
  }

  private async deliver(approval: Approval, outcome: QuestionOutcome): Promise<void> {
    if (outcome.state !== 'answered') return;
    try {
      await this.command.resolve(approval.id, outcome.answer.choices[0] === ALLOW.id ? 'allow-once' : 'deny');
    } catch (error) {
      // Reported in the inbox, since the answer may have come from a phone. An approval that is still pending is asked
      // again.
      const text = `OpenClaw did not take your answer to “${askingOf(approval).text}”: ${messageOf(error)}`;
      this.deps.inbox.notify(text, null, { pane_id: null, agent: ASKER.agent, cwd: null });
      this.asked.delete(approval.id);
    }
    this.listAgain();
  }
}
