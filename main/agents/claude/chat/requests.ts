// Handles approvals, questions and plans, which the SDK all delivers through `canUseTool`, and MCP servers' forms.
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { CanUseTool, HookCallback, OnElicitation, PermissionResult } from '@anthropic-ai/claude-agent-sdk/core';
import type { Answer, Asking } from '../../../../protocol/questions';
import type { DriverContext } from '../../shared/chat/driver';
import { formOf, unshowableForm } from '../../shared/chat/forms';
import { OpenRequests } from '../../shared/chat/requests';
import { readForDiff } from '../../shared/read-for-diff';
import { askingsOf, decisionOf, type ToolRequest } from '../asking';
import { hasSessionGrant, localRulesIn } from '../grants';

export class Requests {
  private readonly open: OpenRequests;
  private readonly refusedCalls = new Set<string>();
  /** The working folder of each subagent, and under `undefined` the main thread's. */
  private readonly folders = new Map<string | undefined, string>();
  /** The subagent that last called each MCP server, or undefined for the main thread. A form does not name its caller. */
  private readonly callers = new Map<string, string | undefined>();
  private count = 0;

  constructor(
    private readonly context: DriverContext,
    private readonly projectRoot: string,
  ) {
    this.open = new OpenRequests(context.emit);
  }

  answer = (id: string, answer: Answer): void => this.open.answer(id, answer);
  wasRefused = (call: string): boolean => this.refusedCalls.delete(call);

  /** A `cd` or a worktree moves Claude to another folder. Its hooks report the new folder, but its requests do not. */
  noteCall: HookCallback = async (call) => {
    const { agent_id, cwd } = call;
    this.folders.set(agent_id, cwd);
    const server = 'tool_name' in call && /^mcp__(.+?)__/.exec(call.tool_name)?.[1];
    if (server) this.callers.set(server, agent_id);
    return {};
  };

  ask: CanUseTool = async (tool, input, options) => {
    const { signal, toolUseID, agentID, suggestions, suppressAlwaysAllowRule, decisionReason: cause } = options;
    // The SDK calls this before it delivers earlier messages, such as the tool call itself. Let those through first.
    await setImmediate();
    const cwd = this.folders.get(agentID) ?? this.context.cwd;
    const request = { tool, input, cwd, cause, suggestions: suppressAlwaysAllowRule ? [] : suggestions };
    const askings = this.askingsOf(request);
    if (askings.length === 0 || signal.aborted) return { behavior: 'deny', message: 'The user could not be asked.' };
    const key = String(++this.count);
    return new Promise((resolve) => {
      signal.addEventListener('abort', () => {
        this.open.withdraw(key);
        resolve({ behavior: 'deny', message: 'The request was withdrawn.' });
      });
      this.open.add(key, {
        askings,
        call: { id: toolUseID, holds_later_calls: true },
        subagent: agentID,
        cwd,
        settle: (answers) => {
          const decision = decisionOf(request, answers);
          if (decision.behavior === 'deny') this.refusedCalls.add(toolUseID);
          const updates = decision.behavior === 'allow' ? decision.updatedPermissions : [];
          if (hasSessionGrant(updates)) this.context.emit({ type: 'grantedForSession' });
          const rules = localRulesIn(updates);
          if (rules.length > 0) this.context.trust.addRules(this.projectRoot, rules);
          resolve(decision as PermissionResult);
        },
      });
    });
  };

  askForm: OnElicitation = async (request, { signal }) => {
    await setImmediate();
    const form = formOf(request);
    if (!form) this.context.emit({ type: 'notice', text: unshowableForm(request.serverName) });
    if (!form || signal.aborted) return { action: 'cancel' };
    const key = String(++this.count);
    // In the names of tools, Claude replaces the other characters of a server's name.
    const subagent = this.callers.get(request.serverName.replace(/[^\w-]/g, '_'));
    return new Promise((resolve) => {
      signal.addEventListener('abort', () => {
        this.open.withdraw(key);
        resolve({ action: 'cancel' });
      });
      this.open.add(key, { askings: form.askings, subagent, settle: (answers) => resolve(form.reply(answers)) });
    });
  };

  private askingsOf(request: ToolRequest & { cwd: string }): Asking[] {
    try {
      return askingsOf(request, (file) => readForDiff(path.resolve(request.cwd, file)));
    } catch {
      // The file cannot be read for a diff. A chat has no other dialog to fall back on, so ask without the diff.
      return askingsOf(request).map((one) => ({ ...one, text: `${one.text} (what it holds now cannot be shown)` }));
    }
  }
}
