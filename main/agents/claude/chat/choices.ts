// The model and the permission mode of a chat with Claude.
import type {
  ModelInfo,
  PermissionMode,
  Query,
  SDKControlInitializeResponse,
} from '@anthropic-ai/claude-agent-sdk/core';
import type { DriverContext } from '../../shared/chat/driver';

const MODES: Record<PermissionMode, string> = {
  default: 'Ask first',
  acceptEdits: 'Accept edits',
  plan: 'Plan',
  auto: 'Auto',
  dontAsk: 'Never ask',
  bypassPermissions: 'Bypass permissions',
};

const isMode = (id: string): id is PermissionMode => Object.hasOwn(MODES, id);

export class Choices {
  private models: ModelInfo[] = [];
  private model: string | null;
  private mode: string | null = null;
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
    const { mode, label, emit } = this.context;
    if (!mode || mode === this.mode) return;
    await this.configure({ mode }).catch((error: Error) =>
      emit({ type: 'notice', text: `${label} kept its own permission mode: ${error.message}` }),
    );
  }

  async configure({ model, mode }: { model?: string; mode?: string }): Promise<void> {
    if (model) {
      await this.session.setModel(model);
      this.model = model;
    }
    if (mode) {
      if (!isMode(mode)) throw new Error(`${this.context.label} has no mode "${mode}".`);
      await this.session.setPermissionMode(mode);
      this.noteMode(mode);
    }
    this.publish();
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
    const { model, mode } = this;
    const models = this.models.map(({ value, displayName }) => ({ id: value, label: displayName }));
    if (model && !models.some(({ id }) => id === model)) models.push({ id: model, label: model });
    const modes = [...this.modes].map((id) => ({ id, label: isMode(id) ? MODES[id] : id }));
    this.context.emit({ type: 'options', models, model, modes, mode, takes_images: true });
  }
}
