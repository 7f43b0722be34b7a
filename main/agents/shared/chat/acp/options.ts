// Models, modes, efforts and slash commands. Agents offer the first three as `configOptions`, or in the older `models` and `modes`.
import { setTimeout as sleep } from 'node:timers/promises';
import type { AvailableCommand, ClientContext, SessionUpdate } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import type { ChatOption } from '../../../../../protocol/chat';
import type { Choice, DriverContext } from '../driver';
import type { Dialect } from './dialect';
import { isErrorReply, reasonOf } from './endings';
import type { Session } from './session';

const CATEGORIES = ['model', 'mode', 'effort'] as const;
type Category = (typeof CATEGORIES)[number];

const CATEGORY_NAMES: Record<Category, string> = { model: 'model', mode: 'mode', effort: 'thought_level' };
/** The protocol has no method that compacts, but agents list a command for it under one of these names. */
const COMPACT_NAMES = ['compact', 'compress'];
/** An agent lists its commands a moment after it has opened the session, so a first prompt may come earlier. */
const COMMANDS_LISTED_WITHIN_MS = 3000;

interface Menu {
  current: string;
  options: ChatOption[];
  /** Absent for the older `models` and `modes`. */
  configId?: string;
}

const name = z.string();
const value = z.object({ value: z.string(), name }).transform(({ value, name }) => ({ id: value, label: name }));
const group = z.object({ options: z.array(value) }).transform(({ options }) => options);
const selectSchema = z.object({
  id: z.string(),
  category: z.string().nullish(),
  currentValue: z.string(),
  options: z.array(z.union([value, group])),
});
const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const offerSchema = z.object({
  configOptions: lenient(z.array(lenient(selectSchema))),
  models: lenient(
    z.object({ currentModelId: z.string(), availableModels: z.array(z.object({ modelId: z.string(), name })) }),
  ),
  modes: lenient(z.object({ currentModeId: z.string(), availableModes: z.array(z.object({ id: z.string(), name })) })),
});

function menusOf(offer: unknown): Partial<Record<Category, Menu>> {
  const { configOptions = [], models, modes } = offerSchema.safeParse(offer).data ?? {};
  const menus: Partial<Record<Category, Menu>> = {};
  if (models) {
    const options = models.availableModels.map(({ modelId, name }) => ({ id: modelId, label: name }));
    menus.model = { current: models.currentModelId, options };
  }
  if (modes) {
    const options = modes.availableModes.map(({ id, name }) => ({ id, label: name }));
    menus.mode = { current: modes.currentModeId, options };
  }
  for (const category of CATEGORIES) {
    const select = configOptions.find((option) => (option?.category ?? option?.id) === CATEGORY_NAMES[category]);
    if (select) menus[category] = { current: select.currentValue, options: select.options.flat(), configId: select.id };
  }
  // The current value may be missing from the list: Gemini omits a model that the user's settings name.
  for (const { current, options } of Object.values(menus)) {
    if (!options.some(({ id }) => id === current)) options.unshift({ id: current, label: current });
  }
  return menus;
}

export class Options {
  private menus: Partial<Record<Category, Menu>> = {};
  private sessionId = '';
  private commandNames: string[] | undefined;
  /** A slash command is running, so a change that the agent reports is the user's choice. */
  isInCommand = false;

  constructor(
    private readonly agent: ClientContext,
    private readonly context: DriverContext,
    private readonly dialect: Dialect,
  ) {}

  /** Reads what the session offers, and restores what the user last chose. */
  async start({ id, setup, takesImages }: Session): Promise<void> {
    const { label, emit } = this.context;
    this.sessionId = id;
    this.menus = menusOf(setup);
    for (const category of CATEGORIES) {
      const wanted = this.context[category];
      if (!wanted || wanted === this.menus[category]?.current) continue;
      // The model may no longer have the effort that was chosen.
      if (category === 'effort' && !this.menus.effort?.options.some(({ id }) => id === wanted)) continue;
      await this.set(category, wanted).catch((error) => {
        if (!isErrorReply(error)) throw error;
        emit({ type: 'notice', text: `${label} did not take the ${category} ${wanted}. ${reasonOf(error)}` });
      });
    }
    emit({ type: 'options', ...this.shown(), takes_images: takesImages, can_steer: !!this.dialect.steers });
  }

  async choose(choice: Choice): Promise<void> {
    for (const category of CATEGORIES) {
      if (!choice[category]) continue;
      await this.set(category, choice[category]);
      this.announce();
    }
  }

  /** Returns whether the update was about options. */
  take(update: SessionUpdate): boolean {
    const before = this.shown();
    if (update.sessionUpdate === 'config_option_update') this.update(update);
    else if (update.sessionUpdate !== 'current_mode_update') return false;
    else if (this.menus.mode) this.menus.mode.current = update.currentModeId;
    this.announce();
    const after = this.shown();
    const changed = CATEGORIES.find((category) => after[category] && after[category] !== before[category]);
    if (changed && this.isInCommand) this.context.emit({ type: 'chosen', choice: { [changed]: after[changed] } });
    return true;
  }

  listCommands(listed: AvailableCommand[]): void {
    const commands = [
      ...listed.map(({ name, description, input }) => ({ name, description, hint: input?.hint ?? '' })),
      ...(this.dialect.unlistedCommands ?? []),
    ];
    this.commandNames = commands.map(({ name }) => name);
    const compact = commands.find(({ name }) => COMPACT_NAMES.includes(name));
    this.context.emit({ type: 'options', commands, compact_prompt: compact ? `/${compact.name}` : null });
  }

  async hasCommand(name: string): Promise<boolean> {
    const deadline = performance.now() + COMMANDS_LISTED_WITHIN_MS;
    while (!this.commandNames && performance.now() < deadline) await sleep(20);
    return !!this.commandNames?.includes(name);
  }

  /** An agent sends all of its `configOptions` each time, and leaves out the effort if the model has none. */
  private update(offer: unknown): void {
    const menus = menusOf(offer);
    if (menus.model?.configId) delete this.menus.effort;
    Object.assign(this.menus, menus);
  }

  private async set(category: Category, value: string): Promise<void> {
    const { agent, sessionId } = this;
    const menu = this.menus[category];
    const reply = await (menu?.configId
      ? agent.request('session/set_config_option', { sessionId, configId: menu.configId, value })
      : agent.request(`session/set_${category}`, { sessionId, [`${category}Id`]: value }));
    // An agent may take a model although it lists none.
    this.menus[category] = { options: [], ...menu, current: value };
    this.update(reply);
  }

  private shown() {
    const { model, mode, effort } = this.menus;
    return {
      models: model?.options ?? [],
      model: model?.current ?? null,
      modes: mode?.options ?? [],
      mode: mode?.current ?? null,
      efforts: effort?.options ?? [],
      effort: effort?.current ?? null,
    };
  }

  private announce(): void {
    this.context.emit({ type: 'options', ...this.shown() });
  }
}
