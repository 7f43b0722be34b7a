// Codex's slash commands and skills. Its terminal interface implements the commands, and not its server, so a chat
// has to carry each one out with the server's methods.
import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { commandIn } from '../../../../protocol/prompt-syntax';
import type { DriverContext, DriverPrompt } from '../../shared/chat/driver';
import { type Rpc, RpcError } from '../rpc';
import { NAME_AFTER_DOLLAR, withoutQuotedSkills } from '../skill-mentions';
import { type Choices, PLAN } from './choices';
import type { Conversation } from './conversation';
import { mcpReport, statusReport } from './reports';

const INIT_PROMPT = `Write an AGENTS.md in this folder, as a short guide for coding agents that work on this project. Cover its \
layout, the commands that build, test and lint it, its coding style, and how commits are written. Say only what you have \
checked in the project. If the file already exists, leave it as it is and tell me.`;

const skillSchema = z.object({
  name: z.string(),
  description: z.string(),
  shortDescription: z.string().nullish(),
  path: z.string(),
  enabled: z.boolean(),
});
const skillsSchema = z.object({ data: z.array(z.object({ skills: z.array(skillSchema) })) });

interface Command {
  description: string;
  hint?: string;
  /** Starts a turn of Codex's own, or replies. The prompt's text is what follows the command's name. */
  run(prompt: DriverPrompt): unknown;
}

export class SlashCommands {
  private skills: z.infer<typeof skillSchema>[] = [];
  private readonly commands: Map<string, Command>;

  constructor(
    private readonly context: DriverContext,
    private readonly rpc: Rpc,
    private readonly conversation: Conversation,
    private readonly choices: Choices,
    private readonly startThread: () => Promise<void>,
  ) {
    const startOver = { description: 'Start a new conversation', run: () => this.startOver() };
    const table: Record<string, Command> = {
      clear: startOver,
      compact: {
        description: 'Summarize the conversation to free up context',
        run: () => conversation.turns.compact(),
      },
      init: {
        description: 'Create an AGENTS.md with instructions for Codex',
        run: () => this.send({ text: INIT_PROMPT, images: [] }),
      },
      mcp: {
        description: 'List the MCP servers and their tools',
        run: async () => this.reply(await mcpReport(rpc, conversation.threadId)),
      },
      model: {
        description: 'Choose the model and its effort',
        hint: '[model] [effort]',
        run: ({ text }) => this.reply(this.chooseModel(text)),
      },
      new: startOver,
      plan: { description: 'Switch to Plan mode', hint: '[prompt]', run: (prompt) => this.plan(prompt) },
      review: {
        description: 'Review the uncommitted changes, or what the instructions name',
        hint: '[instructions]',
        run: ({ text }) => conversation.turns.review(text),
      },
      status: {
        description: "Show the session's settings, token usage and limits",
        run: async () => this.reply(await statusReport(rpc, context.cwd, conversation, choices)),
      },
    };
    this.commands = new Map(Object.entries(table));
  }

  /** Reads the skills, and reports them with the commands. Without skills the commands still work. */
  async list(): Promise<void> {
    const reply = await this.rpc.call('skills/list', { cwds: [this.context.cwd] }, skillsSchema).catch(() => null);
    this.skills = reply?.data.flatMap(({ skills }) => skills.filter(({ enabled }) => enabled)) ?? [];
    const commands = [
      ...[...this.commands].map(([name, { description, hint = '' }]) => ({ name, description, hint })),
      ...this.skills.map((one) => ({ name: one.name, description: one.shortDescription ?? one.description, hint: '' })),
    ];
    this.context.emit({ type: 'options', commands, compact_prompt: '/compact' });
  }

  /** Runs the command or skill that a prompt names, or else sends the prompt to the model. */
  prompt(prompt: DriverPrompt): void {
    const { name, args = '' } = commandIn(prompt.text) ?? {};
    if (!name) this.send(prompt);
    else if (this.commands.has(name)) void this.run(name, { ...prompt, text: args });
    else if (this.skills.some((skill) => skill.name === name))
      this.send({ ...prompt, text: `$${name} ${args}`.trim() });
    else {
      const remedy = 'Type / to list those that it has, or start with a space to send this as text.';
      this.conversation.turns.end({ outcome: 'failed', cause: `A chat with Codex has no command /${name}. ${remedy}` });
    }
  }

  /** A prompt as Codex takes it. `$name` outside a quote uses that skill, as it does in a terminal. */
  inputOf({ text: written, images }: DriverPrompt): object[] {
    const text = withoutQuotedSkills(written, (name) => this.skills.some((skill) => skill.name === name));
    const named = new Set(text.match(NAME_AFTER_DOLLAR));
    return [
      ...images.map(({ file }) => ({ type: 'localImage', path: file })),
      ...(text ? [{ type: 'text', text }] : []),
      ...this.skills.flatMap(({ name, path }) => (named.has(name) ? { type: 'skill', name, path } : [])),
    ];
  }

  private send(prompt: DriverPrompt): void {
    this.conversation.turns.prompt(this.inputOf(prompt));
  }

  private async run(name: string, prompt: DriverPrompt): Promise<void> {
    try {
      await this.commands.get(name)?.run(prompt);
    } catch (error) {
      // If Codex has exited, the chat reports that itself.
      if (error instanceof RpcError) this.conversation.turns.end({ outcome: 'failed', cause: error.message });
    }
  }

  private reply(markdown: string): void {
    this.context.emit({ type: 'text', id: randomUUID(), role: 'assistant', text: markdown });
    this.conversation.turns.end({ outcome: 'finished' });
  }

  private async startOver(): Promise<void> {
    await this.startThread();
    this.reply('This is a new conversation. Codex does not remember the messages above.');
  }

  private plan(prompt: DriverPrompt): void {
    this.choices.configure({ mode: PLAN });
    if (prompt.text) this.send(prompt);
    else this.reply('Plan mode is on.');
  }

  private chooseModel(text: string): string {
    const { choices } = this;
    const [model, effort] = text.match(/\S+/g) ?? [];
    const models = choices.modelIds();
    if (!model) return `The model is ${choices.summary().model}. You can choose: ${models.join(', ')}.`;
    const efforts = choices.effortsOf(model);
    if (!models.includes(model)) throw new RpcError(`There is no model ${model}. Choose from: ${models.join(', ')}.`);
    if (effort && !efforts.includes(effort))
      throw new RpcError(`${model} has no effort ${effort}. Choose from: ${efforts.join(', ')}.`);
    choices.configure({ model, effort });
    this.context.emit({ type: 'chosen', choice: { model, effort } });
    return `The model is now ${choices.summary().model}.`;
  }
}
