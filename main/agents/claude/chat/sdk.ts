// All that Codemux uses of the Claude Agent SDK. It is not under our licence, so it is a bundle of its own.
export { query } from '@anthropic-ai/claude-agent-sdk/core';
