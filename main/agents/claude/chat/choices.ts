// The model, the permission mode and the effort of a chat with Claude.
import type {
  ModelInfo,
  PermissionMode,
  Query,
  SDKControlInitializeResponse,
} from '@anthropic-ai/claude-agent-sdk/core';
import * as z from 'zod';
import type { Choice, DriverContext } from '../../shared/chat/driver';
import { effortOption } from '../../shared/chat/efforts';

const MODES: Record<PermissionMode, string> = {
  default: 'Ask first',
  acceptEdits: 'Accept edits',
  plan: 'Plan',
  auto: 'Auto',
  dontAsk: 'Never ask',
  bypassPermissions: 'Bypass permissions',
};

const settingsSchema = z.object({ applied: z.object({ model: z.string(), effort: z.string().nullish() }) });

/** The SDK has this method, but leaves it out of its types. */
type Session = Query & { getSettings(): Promise<unknown> };

const isMode = (id: string): id is PermissionMode => Object.hasOwn(MODES, id);

export class Choices {
  private models: ModelInfo[] = [];
  private model: string | null;
  private mode: string | null = null;
  private effort: string | null = null;
  /** The model and the effort from before the slash command that is running, which may change them. */
  private beforeCommand: { model: string | null; effort: string | null } | null = null;
  /**
   * The permission modes that the chat offers. Any other mode is added only once the user's own settings have selected
   * it.
   */
  private readonly modes = new Set<string>(['default', 'acceptEdits', 'plan']);

  constructor(
    private readonly context: DriverContext,
    private readonly session: Query,
  ) {
    this.model = context.model;
  }

  async begin({
    models,
    current_permission_mode,
  }: SDKControlInitializeResponse & { current_permission_mode?: string }) {
    this.models = models;
    if (models.some((model) => model.supportsAutoMode)) this.modes.add('auto');
    this.noteMode(current_permission_mode);
    this.publish();
    const { mode, effort, label, emit } = this.context;
    // The model may no longer have the effort that was chosen.
    if (effort) await this.setEffort(effort).catch(() => {});
    void this.refresh();
    if (!mode || mode === this.mode) return;
    await this.configure({ mode }).catch((error: Error) =>
      emit({ type: 'notice', text: `${label} kept its own permission mode: ${error.message}` }),
    );
  }

  async configure({ model, mode, effort }: Choice): Promise<void> {
    if (model) {
      await this.session.setModel(model);
      this.model = model;
    }
    if (mode) {
      if (!isMode(mode)) throw new Error(`${this.context.label} has no mode "${mode}".`);
      await this.session.setPermissionMode(mode);
      this.noteMode(mode);
    }
    if (effort) await this.setEffort(effort);
    this.publish();
    // Each model has a default effort of its own.
    if (model) void this.refresh();
  }

  commandSent(): void {
    this.beforeCommand = { model: this.model, effort: this.effort };
  }

  /** No message says what `/model` or `/effort` has done, so Claude is asked after each command. */
  async turnEnded(): Promise<void> {
    const before = this.beforeCommand;
    if (!before) return;
    this.beforeCommand = null;
    await this.refresh({ mayHaveOtherModel: true });
    const { model, effort } = this;
    if (model && model !== before.model) this.context.emit({ type: 'chosen', choice: { model } });
    else if (effort && effort !== before.effort) this.context.emit({ type: 'chosen', choice: { effort } });
  }

  /**
   * Records the model and mode that Claude reports. Its settings, a slash command or an approved plan may have changed
   * them.
   */
  observe({ model, permissionMode }: { model?: string; permissionMode?: string }): void {
    if (!model && !permissionMode) return;
    if (model) this.noteModel(model);
    this.noteMode(permissionMode);
    this.publish();
  }

  private async setEffort(effort: string): Promise<void> {
    const effortLevel = this.efforts().find((level) => level === effort);
    if (!effortLevel) throw new Error(`This model has no effort "${effort}".`);
    await this.session.applyFlagSettings({ effortLevel });
    this.effort = effort;
  }

  /** A model that is not in Claude's list, such as one from its settings, gets the levels of the default model. */
  private efforts() {
    const [usual] = this.models;
    return (this.models.find(({ value }) => value === this.model) ?? usual)?.supportedEffortLevels ?? [];
  }

  /** A model that was asked for keeps the name that it was asked for by, though Claude reports another for it. */
  private async refresh({ mayHaveOtherModel = !this.model } = {}): Promise<void> {
    const settings = await (this.session as Session).getSettings().catch(() => null);
    const { applied } = settingsSchema.safeParse(settings).data ?? {};
    if (!applied) return;
    this.effort = applied.effort ?? null;
    if (mayHaveOtherModel) this.noteModel(applied.model);
    this.publish();
  }

  private noteModel(inUse: string): void {
    const chosen = this.models.find(({ value }) => value === this.model);
    // An older Claude does not report which model an alias resolves to.
    if (chosen && (chosen.resolvedModel ?? inUse) === inUse) return;
    this.model = this.models.find(({ resolvedModel }) => resolvedModel === inUse)?.value ?? inUse;
  }

  private noteMode(mode: string | undefined): void {
    if (!mode) return;
    this.mode = mode;
    this.modes.add(mode);
  }

  private publish(): void {
    const { model, mode, effort } = this;
    const models = this.models.map(({ value, displayName }) => ({ id: value, label: displayName }));
    if (model && !models.some(({ id }) => id === model)) models.push({ id: model, label: model });
    const modes = [...this.modes].map((id) => ({ id, label: isMode(id) ? MODES[id] : id }));
    const efforts = effort ? this.efforts().map(effortOption) : [];
    this.context.emit({
      type: 'options',
      models,
      model,
      modes,
      mode,
      efforts,
      effort,
      takes_images: true,
      can_steer: true,
    });
  }
}
