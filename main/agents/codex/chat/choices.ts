// The model, the mode and the effort of a chat with Codex. They are sent with a turn, and Codex keeps them for later turns.
import * as z from 'zod';
import type { ChatOption } from '../../../../protocol/chat';
import type { Choice, DriverContext } from '../../shared/chat/driver';
import { DEFAULT_EFFORT, effortOption } from '../../shared/chat/efforts';

export const settingsSchema = z.object({
  model: z.string(),
  reasoningEffort: z.string().nullish(),
  approvalPolicy: z.unknown(),
  sandbox: z.looseObject({ type: z.string() }),
  activePermissionProfile: z.object({ id: z.string() }).nullish(),
});
type Settings = z.infer<typeof settingsSchema>;

const modelSchema = z.object({
  model: z.string(),
  displayName: z.string(),
  inputModalities: z.array(z.string()).default(['text', 'image']),
  supportedReasoningEfforts: z.array(z.object({ reasoningEffort: z.string() })).default([]),
  defaultReasoningEffort: z.string().nullish(),
});
export const modelsSchema = z.object({ data: z.array(modelSchema) });

const OWN = 'default';
export const PLAN = 'plan';
/** For a model that Codex does not list, such as another provider's. */
const USUAL_EFFORTS = [DEFAULT_EFFORT, 'low', 'medium', 'high'];
const AS_CONFIGURED = { id: OWN, label: 'As configured' };

/** A setting that a mode leaves out keeps the value from the user's configuration. */
const MODES: { id: string; label: string; approvals?: string; sandbox?: string }[] = [
  AS_CONFIGURED,
  { id: PLAN, label: 'Plan' },
  { id: 'read-only', label: 'Read only', approvals: 'on-request', sandbox: 'readOnly' },
  { id: 'workspace', label: 'Edit the workspace', approvals: 'on-request', sandbox: 'workspaceWrite' },
  { id: 'full-access', label: 'Full access', approvals: 'never', sandbox: 'dangerFullAccess' },
];

export class Choices {
  private model: string;
  private mode = OWN;
  private modeBeforePlan = OWN;
  private isModeChosen = false;
  /** It applies whenever the model has it. */
  private wantedEffort: string;
  /** The effort that the thread has, and keeps until it is sent another. */
  private sentEffort: string | null;

  constructor(
    private readonly context: DriverContext,
    private readonly own: Settings,
    private readonly models: z.infer<typeof modelSchema>[],
    /** The model in the user's configuration, which a resumed thread may no longer use. */
    private readonly configuredModel?: string | null,
  ) {
    this.model = context.model ?? own.model;
    this.sentEffort = own.reasoningEffort ?? null;
    this.wantedEffort = context.effort ?? this.sentEffort ?? DEFAULT_EFFORT;
    this.configure({ mode: MODES.find(({ id }) => id === context.mode)?.id });
  }

  configure({ model, mode, effort }: Choice): void {
    if (mode && !MODES.some(({ id }) => id === mode)) throw new Error(`${this.context.label} has no mode "${mode}".`);
    this.model = model ?? this.model;
    this.wantedEffort = effort ?? this.wantedEffort;
    if (mode) {
      this.mode = mode;
      this.isModeChosen = true;
      if (mode !== PLAN) this.modeBeforePlan = mode;
    }
    this.publish();
  }

  modeAfterPlan = (): ChatOption => MODES.find(({ id }) => id === this.modeBeforePlan) ?? AS_CONFIGURED;

  modelIds(): string[] {
    const listed = this.models.map(({ model }) => model);
    return [...new Set([...listed, this.configuredModel ?? this.own.model, this.own.model, this.model])];
  }

  effortsOf(model: string): string[] {
    const levels = this.listed(model)?.supportedReasoningEfforts.map(({ reasoningEffort }) => reasoningEffort);
    return levels ?? [...new Set([...USUAL_EFFORTS, this.own.reasoningEffort ?? DEFAULT_EFFORT])];
  }

  /** The choices in words. */
  summary(): { model: string; permissions: string } {
    const { model, effort, own } = this;
    const { label, approvals = own.approvalPolicy, sandbox = own.sandbox.type } = this.modeSettings;
    const policy = typeof approvals === 'string' ? approvals : JSON.stringify(approvals);
    return {
      model: effort ? `${model}, with ${effort} effort` : model,
      permissions: `${label} (sandbox ${sandbox}, approvals ${policy})`,
    };
  }

  /** The settings to send with the next turn. */
  overrides(): object {
    const { model, effort, own } = this;
    // Only a collaboration mode can take the thread's effort away again.
    const dropsEffort = !effort && !!this.sentEffort;
    this.sentEffort = effort;
    const collaborationMode = {
      mode: this.mode === PLAN ? 'plan' : 'default',
      settings: { model, reasoning_effort: effort, developer_instructions: null },
    };
    if (!this.isModeChosen) return { model, ...(effort && { effort }), ...(dropsEffort && { collaborationMode }) };
    const { approvals = own.approvalPolicy, sandbox = own.sandbox.type } = this.modeSettings;
    return {
      model,
      approvalPolicy: approvals,
      ...(sandbox === own.sandbox.type ? this.ownSandbox() : { sandboxPolicy: { type: sandbox } }),
      collaborationMode,
    };
  }

  private get modeSettings(): (typeof MODES)[number] {
    return MODES.find(({ id }) => id === this.mode) ?? AS_CONFIGURED;
  }

  private get effort(): string | null {
    const { model, wantedEffort } = this;
    if (wantedEffort !== DEFAULT_EFFORT && this.effortsOf(model).includes(wantedEffort)) return wantedEffort;
    return this.listed(model)?.defaultReasoningEffort ?? null;
  }

  private listed(id: string) {
    return this.models.find(({ model }) => model === id);
  }

  /**
   * The sandbox that the user has configured, with its writable folders and network access. A permission profile is
   * preferred to a sandbox policy because it can express more, such as what may not be read.
   */
  private ownSandbox(): object {
    const { activePermissionProfile: profile, sandbox } = this.own;
    return profile ? { permissions: profile.id } : { sandboxPolicy: sandbox };
  }

  private publish(): void {
    const { model, mode } = this;
    this.context.emit({
      type: 'options',
      models: this.modelIds().map((id) => ({ id, label: this.listed(id)?.displayName ?? id })),
      model,
      modes: MODES.map(({ id, label }) => ({ id, label })),
      mode,
      efforts: this.effortsOf(model).map(effortOption),
      effort: this.effort ?? DEFAULT_EFFORT,
      can_steer: true,
      takes_images: this.listed(model)?.inputModalities.includes('image') ?? true,
    });
  }
}
