// Reads a chat's usage from the SDK's messages. The context size is updated after each reply, the
// totals after each turn.
import type { SDKMessage, SDKResultMessage } from '@anthropic-ai/claude-agent-sdk/core';
import { valuesAt } from '../../shared/payload';
import { type Amounts, sumAt, type UsageReport } from '../../shared/usage';
import { amountsOf, contextOf } from '../usage';

/** Claude's totals include its subagents and its own requests, such as those that compact the context. */
function totalsOf(result: SDKResultMessage): Amounts {
  const at = (...names: string[]) => sumAt({ result }, ...names.map((name) => `result.modelUsage.*.${name}`));
  // For a model that it has no price for, Claude uses the price of another.
  const isPriced = !valuesAt({ result }, 'result.modelUsage.*.costBasis').includes('unknown');
  return {
    input: at('inputTokens', 'cacheReadInputTokens', 'cacheCreationInputTokens'),
    cached: at('cacheReadInputTokens'),
    output: at('outputTokens'),
    costUsd: isPriced ? at('costUSD') : undefined,
  };
}

/**
 * The totals that a Claude process started with: its first totals minus its first turn. Claude restores the totals that
 * it saved when it last exited, which are out of date if it was killed. Older versions restore none.
 */
function restoredTotals({ input = 0, cached = 0, output = 0, costUsd }: Amounts, turn: Amounts): Amounts {
  const earlierInput = input - (turn.input ?? 0);
  if (earlierInput <= 0) return {};
  // Claude gives no cost for one turn, so the restored cost is known only to be at most this.
  return { input: earlierInput, cached: cached - (turn.cached ?? 0), output: output - (turn.output ?? 0), costUsd };
}

export class UsageReader {
  private model: string | null = null;
  /** The usage of the reply that is being streamed. Its last event may have only the count of output tokens. */
  private streamed: object = {};
  private hasTotals = false;

  read(message: SDKMessage): UsageReport | null {
    if ('parent_tool_use_id' in message && message.parent_tool_use_id) return null;
    if (message.type === 'result') return this.readResult(message);
    if (message.type === 'assistant') return { context: contextOf(message.message.usage) };
    if (message.type === 'stream_event') {
      const { event } = message;
      if (event.type === 'message_start') this.streamed = event.message.usage;
      if (event.type !== 'message_delta') return null;
      const final = Object.entries(event.usage ?? {}).filter(([, value]) => value !== null);
      return { context: contextOf({ ...this.streamed, ...Object.fromEntries(final) }) };
    }
    if (message.type !== 'system') return null;
    if (message.subtype === 'compact_boundary') return { context: null };
    if (message.subtype !== 'init') return null;
    const earlier = this.model;
    this.model = message.model;
    return earlier && earlier !== this.model ? { window: null } : null;
  }

  private readResult(result: SDKResultMessage): UsageReport | null {
    const totals = totalsOf(result);
    // The result of a turn that never reached a model may have zeros.
    if (!totals.input) return null;
    const restartsFrom = this.hasTotals ? undefined : restoredTotals(totals, amountsOf(result.usage));
    this.hasTotals = true;
    return { window: result.modelUsage[this.model ?? '']?.contextWindow, restartsFrom, totals };
  }
}
