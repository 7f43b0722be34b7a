/** What an agent's session has used, as the agent itself reports it. A figure that the agent does not give is left out. */
export type Usage = {
  /** The tokens in the main conversation's context. Subagents have contexts of their own, which do not count. */
  context_tokens?: number;
  /** The most tokens that the context can hold. */
  context_window?: number;
  /** `context_tokens` as a whole percentage of `context_window`, at most 100. */
  context_percent?: number;
  /** All tokens that the session has sent to models, including those that were read from or written to a cache. */
  input_tokens?: number;
  /** The part of `input_tokens` that was read from a cache. */
  cached_tokens?: number;
  /** All tokens that models have written in the session, including their reasoning. */
  output_tokens?: number;
  /** The session's cost in US dollars, by the agent's own prices. */
  cost_usd?: number;
};
