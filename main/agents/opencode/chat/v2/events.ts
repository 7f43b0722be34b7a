// Translates the events of an OpenCode 2 server into chat events. The server is the chat's own, so every session on it
// but the main one is a subagent's.
import type { DriverContext } from '../../../shared/chat/driver';
import type { Payload } from '../../../shared/payload';
import { limitIn } from '../../v2/limits';
import { amountsAt, contextAfter } from '../../v2/usage';
import type { Requests } from './requests';
import type { ServerEvent } from './schemas';
import type { Session } from './session';
import { Tools } from './tools';

export class Events {
  private readonly tools: Tools;
  /** The sessions that are busy. OpenCode calls a busy period an "execution". */
  readonly running = new Set<string>();
  /** How many executions the main session has begun. */
  executions = 0;
  wasInterrupted = false;
  private wasRefused = false;
  private readonly children = new Map<string, { parentID: string; title?: string }>();
  /** The input of each running call, in any session. A permission request has only the call's id. */
  private readonly inputs = new Map<string, Payload>();

  constructor(
    private readonly session: Session,
    private readonly requests: Requests,
    private readonly context: DriverContext,
  ) {
    this.tools = new Tools(context);
  }

  take(event: ServerEvent): void {
    const { type, data } = event;
    switch (type) {
      case 'session.created':
        this.children.set(data.sessionID, data);
        break;
      case 'permission.asked': {
        const [call = '', subagent] = [data.source?.id, this.subagentOf(data.sessionID)];
        const onRefused = () => !subagent && this.refused(call);
        this.requests.askPermission(data, { id: call, input: this.inputs.get(call), subagent, onRefused });
        break;
      }
      case 'form.created':
        this.requests.askForm(data.form, this.subagentOf(data.form.sessionID));
        break;
      case 'permission.replied':
        this.requests.withdraw(data.requestID);
        break;
      case 'form.replied':
      case 'form.cancelled':
        this.requests.withdraw(data.id);
        break;
      case 'shell.exited':
      case 'shell.deleted':
        this.tools.shellEnded(data.id, data.status !== 'exited' ? 'stopped' : data.exit ? 'failed' : 'done');
        break;
      default:
        this.track(event);
        if (data.sessionID === this.session.id) this.takeFromMain(event);
        else this.takeFromSubagent(event, data.sessionID);
    }
  }

  /** Handles the events that mean the same for the main session and for subagents. */
  private track(event: ServerEvent): void {
    const { type, data } = event;
    switch (type) {
      case 'session.execution.started':
        this.running.add(data.sessionID);
        break;
      case 'session.execution.succeeded':
      case 'session.execution.interrupted':
      case 'session.execution.failed':
        this.running.delete(data.sessionID);
        break;
      case 'session.tool.called':
        this.inputs.set(data.id, data.input);
        break;
      case 'session.tool.success':
      case 'session.tool.failed':
        this.inputs.delete(data.id);
        break;
      case 'session.step.ended':
      case 'session.usage.recorded':
        this.context.emit({ type: 'usage', part: { id: event.id, ...amountsAt(event, 'data') } });
    }
  }

  private takeFromMain(event: ServerEvent): void {
    const { emit } = this.context;
    const { type, data } = event;
    switch (type) {
      case 'session.execution.started':
        this.executions++;
        this.wasInterrupted = false;
        this.wasRefused = false;
        emit({ type: 'turnStarted' });
        break;
      case 'session.execution.succeeded':
      case 'session.execution.interrupted':
      case 'session.execution.failed': {
        this.requests.withdrawAllOf(undefined);
        // OpenCode interrupts itself after a refusal.
        const outcome = type === 'session.execution.interrupted' && !this.wasRefused ? 'interrupted' : 'finished';
        if (data.error)
          emit({ type: 'turnEnded', outcome: 'failed', cause: data.error.message, limit: limitIn(event) });
        else emit({ type: 'turnEnded', outcome });
        break;
      }
      case 'session.retry.scheduled':
        emit({ type: 'retrying', cause: data.error.message });
        break;
      case 'session.text.delta':
      case 'session.reasoning.delta': {
        const role = type === 'session.text.delta' ? 'assistant' : 'thinking';
        emit({ type: 'text', id: `${data.assistantMessageID} ${role} ${data.ordinal}`, role, text: data.delta });
        break;
      }
      case 'session.tool.input.started':
        this.tools.announced(data.id, data.name);
        break;
      case 'session.tool.called':
        this.tools.called(data.id, data.input);
        break;
      case 'session.tool.success':
      case 'session.tool.failed':
        this.tools.ended(data, this.wasInterrupted);
        break;
      case 'session.step.ended':
        emit({ type: 'usage', context: contextAfter(event), window: this.session.contextWindow });
        break;
      case 'session.compaction.ended':
        emit({ type: 'usage', context: null });
        emit({ type: 'notice', text: 'The conversation was compacted.' });
        break;
      case 'session.model.selected':
      case 'session.agent.selected':
        this.session.selected(data);
    }
  }

  private takeFromSubagent({ type }: ServerEvent, id: string): void {
    const { emit } = this.context;
    if (id !== this.subagentOf(id) || !type.startsWith('session.execution.')) emit({ type: 'activity' });
    else if (this.running.has(id)) {
      emit({ type: 'subagentStarted', id, description: this.children.get(id)?.title ?? 'A subagent' });
    } else {
      this.requests.withdrawAllOf(id);
      emit({ type: 'subagentEnded', id, wakesParent: !this.wasInterrupted && !this.running.has(this.session.id) });
    }
  }

  private refused(call: string): void {
    this.wasRefused = true;
    this.tools.refused(call);
  }

  /** The top-level subagent that this session is, or descends from. Undefined for the main session. */
  private subagentOf(session: string): string | undefined {
    if (session === this.session.id) return undefined;
    const parent = this.children.get(session)?.parentID;
    return (parent && this.subagentOf(parent)) ?? session;
  }
}
