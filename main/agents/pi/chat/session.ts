// What Pi says of its session when asked: its id, model, thinking level, commands and usage. No event reports these.
import * as z from 'zod';
import type { SlashCommand } from '../../../../protocol/chat';
import type { Choice, DriverContext } from '../../shared/chat/driver';
import { effortOption } from '../../shared/chat/efforts';
import { usageOf } from '../usage';
import { Refusal, type Rpc } from './rpc';

const modelSchema = z.object({
  provider: z.string(),
  id: z.string(),
  name: z.string().optional(),
  input: z.array(z.string()).default([]),
});
type Model = z.infer<typeof modelSchema>;

const stateSchema = z.object({
  model: modelSchema.nullish(),
  thinkingLevel: z.string(),
  isStreaming: z.boolean(),
  sessionId: z.string(),
  sessionName: z.string().optional(),
  messageCount: z.number(),
});
type State = z.infer<typeof stateSchema>;

const statsSchema = z.object({
  sessionFile: z.string().optional(),
  totalMessages: z.number(),
  tokens: z.object({ input: z.number(), output: z.number(), cacheRead: z.number(), cacheWrite: z.number() }),
  cost: z.number(),
  contextUsage: z.object({ tokens: z.number().nullable(), contextWindow: z.number() }).optional(),
});
const modelsSchema = z.object({ models: z.array(modelSchema) });
const levelsSchema = z.object({ levels: z.array(z.string()) });
const commandsSchema = z.object({
  commands: z.array(z.object({ name: z.string(), description: z.string().default('') })),
});

export const idOf = ({ provider, id }: Model): string => `${provider}/${id}`;

export class Session {
  models: Model[] = [];
  levels: string[] = [];
  /** The commands of extensions, prompt templates and skills, which Pi runs itself. */
  commands: SlashCommand[] = [];
  private publishedId: string | null = null;
  private publishedOptions = '';

  constructor(
    private readonly context: DriverContext,
    private readonly rpc: Rpc,
    private readonly builtInCommands: SlashCommand[],
  ) {}

  state = (): Promise<State> => this.rpc.call('get_state', {}, stateSchema);
  stats = (): Promise<z.infer<typeof statsSchema>> => this.rpc.call('get_session_stats', {}, statsSchema);

  /** Reads the options again, since any extension may have changed them. */
  async refreshOptions(): Promise<void> {
    const [{ models }, { levels }, { commands }, state] = await Promise.all([
      this.rpc.call('get_available_models', {}, modelsSchema),
      this.rpc.call('get_available_thinking_levels', {}, levelsSchema),
      this.rpc.call('get_commands', {}, commandsSchema),
      this.state(),
    ]);
    this.models = models;
    this.levels = levels.length > 1 ? levels : [];
    this.commands = commands.map((command) => ({ ...command, hint: '' }));
    this.publishOptions(state);
  }

  async refreshUsage(): Promise<void> {
    const [{ sessionId, messageCount }, { tokens, cost, contextUsage }] = await Promise.all([
      this.state(),
      this.stats(),
    ]);
    // Pi stores a session only from its first message on. But a chat that has left a session must not resume that one.
    if (messageCount === 0 && !this.publishedId) return;
    if (sessionId !== this.publishedId) this.context.emit({ type: 'session', id: sessionId });
    this.publishedId = sessionId;
    const usage = { ...tokens, cost, context: contextUsage?.tokens, window: contextUsage?.contextWindow };
    this.context.emit({ type: 'usage', ...usageOf(usage) });
  }

  /** A model is named as `provider/id`, or by its id alone if only one provider has it. */
  async choose({ model: name, effort: level }: Choice): Promise<void> {
    if (name) {
      const matches = this.models.filter((model) => [idOf(model), model.id].includes(name));
      const model = matches.length === 1 ? matches[0] : matches.find((one) => idOf(one) === name);
      if (!model) throw new Refusal(`${this.context.label} has no model "${name}". Choose one in the model menu.`);
      await this.rpc.run('set_model', { provider: model.provider, modelId: model.id });
    }
    if (level) await this.rpc.run('set_thinking_level', { level });
  }

  /** Makes a command's choice last through a restart of Pi, as a menu's does. */
  async chooseForChat(choice: Choice): Promise<void> {
    await this.choose(choice);
    const { model } = await this.state();
    this.context.emit({ type: 'chosen', choice: choice.model && model ? { model: idOf(model) } : choice });
  }

  private publishOptions({ model, thinkingLevel }: State): void {
    const hasOneProvider = new Set(this.models.map(({ provider }) => provider)).size === 1;
    const labelOf = ({ name, id, provider }: Model) => `${name ?? id}${hasOneProvider ? '' : ` (${provider})`}`;
    const options = {
      models: this.models.map((one) => ({ id: idOf(one), label: labelOf(one) })),
      model: model ? idOf(model) : null,
      efforts: this.levels.map(effortOption),
      effort: this.levels.length > 0 ? thinkingLevel : null,
      commands: [...this.builtInCommands, ...this.commands],
      compact_prompt: '/compact',
      takes_images: model?.input.includes('image') ?? false,
      can_steer: true,
    };
    const json = JSON.stringify(options);
    if (json !== this.publishedOptions) this.context.emit({ type: 'options', ...options });
    this.publishedOptions = json;
  }
}
