// The commands and skills that Claude lists. It runs them itself when a prompt names one.
import type { SlashCommand as ClaudeCommand } from '@anthropic-ai/claude-agent-sdk/core';
import type { ChatEvent } from '../../shared/chat/driver';

export function commandOptions(listed: ClaudeCommand[] = []): ChatEvent {
  // Claude's internal commands start with two underscores. It also lists commands that only say that they are gone.
  const own = listed.filter(({ name, description }) => !name.startsWith('__') && !/^\(removed\)/.test(description));
  const commands = [
    ...own.map(({ name, description, argumentHint: hint }) => ({ name, description, hint })),
    ...own.flatMap(({ name, aliases = [], argumentHint: hint }) =>
      aliases.map((alias) => ({ name: alias, description: `The same as /${name}`, hint })),
    ),
  ];
  return { type: 'options', commands, compact_prompt: own.some(({ name }) => name === 'compact') ? '/compact' : null };
}
