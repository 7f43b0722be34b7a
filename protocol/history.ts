// The prompts and replies of open and closed panes.
import * as z from 'zod';
import { id, returning, targeted } from './method-parts';
import { DEFAULT_HITS, MAX_HITS, MAX_QUERY_CHARS } from './search-terms';

export interface HistoryMessage {
  /** Its position in its conversation, from 0. */
  index: number;
  role: 'user' | 'assistant';
  text: string;
  /** Unix milliseconds. */
  at: number;
}

export interface HistoryHit extends HistoryMessage {
  workspace_id: string;
  pane_id: string;
  /** With `pane_id`, it names the conversation: a session in a terminal, or null for a chat. */
  session: string | null;
  agent: string;
  project: string;
  /** The conversation's first prompt, shortened. */
  title: string;
  /** Its pane is closed. */
  closed: boolean;
}

export interface HistoryResults {
  /** The latest first. */
  hits: HistoryHit[];
  /** There are more hits than the limit. */
  truncated: boolean;
  /** A sentence for each transcript that was skipped, wholly or in part. */
  notes: string[];
}

export interface HistoryContext {
  messages: HistoryMessage[];
  /** The number of messages in the whole conversation. */
  count: number;
  /** The conversation is open in a pane, so `history.resume` only shows it. */
  is_open: boolean;
}

export interface Resumed {
  pane_id: string;
  /** What a resumed session would lack. If there is any, nothing has started, and the pane offers Resume anyway. */
  omitted: string[];
}

const conversation = { pane_id: id, session: id.nullable().default(null) };

export const historyMethods = {
  /**
   * Finds the prompts and replies that have every word of `text`, whatever their case and accents. Double quotes make a
   * phrase. With `excerpt_chars`, each hit's text is one line around its match.
   */
  'history.search': returning<HistoryResults>()({
    text: z.string().max(MAX_QUERY_CHARS),
    limit: z.int().min(1).max(MAX_HITS).default(DEFAULT_HITS),
    excerpt_chars: z.int().min(20).optional(),
  }),
  /** The messages of a conversation from index `from` up to, and without, `to`. */
  'history.context': returning<HistoryContext>()({ ...conversation, from: z.int().min(0), to: z.int().min(0) }),
  /** Reopens the pane if it is closed, and resumes the session there. If that pane is in use, it gets a new tab. */
  'history.resume': returning<Resumed>()({ ...conversation, activate: z.boolean().optional() }),
  /** The last reply of a pane's agent, whole. */
  'pane.reply': returning<{ pane_id: string; text: string; at: number }>()(targeted),
};
