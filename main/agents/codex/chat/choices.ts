// The model and the mode of a chat with Codex. They are sent with a turn, and Codex keeps them for later turns.
import * as z from 'zod';
import type { ChatOption } from '../../../../protocol/chat';
import type { DriverContext } from '../../shared/chat/driver';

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
});
export const modelsSchema = z.object({ data: z.array(modelSchema) });

const OWN = 'default';
const PLAN = 'plan';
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

  constructor(
    private readonly context: DriverContext,
    private readonly own: Settings,
    private readonly models: z.infer<typeof modelSchema>[],
  ) {
    this.model = context.model ?? own.model;
    this.configure({ mode: MODES.find(({ id }) => id === context.mode)?.id });
  }

  configure({ model, mode }: { model?: string; mode?: string }): void {
    if (mode && !MODES.some(({ id }) => id === mode)) throw new Error(`${this.context.label} has no mode "${mode}".`);
    this.model = model ?? this.model;
    if (mode) {
      this.mode = mode;
      this.isModeChosen = true;
      if (mode !== PLAN) this.modeBeforePlan = mode;
    }
    this.publish();
  }

  modeAfterPlan = (): ChatOption => MODES.find(({ id }) => id === this.modeBeforePlan) ?? AS_CONFIGURED;

  /** The settings of `turn/start`. */
  overrides(): object {
    const { model, own } = this;
    if (!this.isModeChosen) return { model };
    const { approvals, sandbox = own.sandbox.type } = MODES.find(({ id }) => id === this.mode) ?? {};
    return {
      model,
      approvalPolicy: approvals ?? own.approvalPolicy,
      ...(sandbox === own.sandbox.type ? this.ownSandbox() : { sandboxPolicy: { type: sandbox } }),
      collaborationMode: {
        mode: this.mode === PLAN ? 'plan' : 'default',
        settings: { model, reasoning_effort: own.reasoningEffort ?? null, developer_instructions: null },
      },
    };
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
    const listed = new Map(this.models.map((one) => [one.model, one]));
    const ids = new Set([...listed.keys(), this.own.model, model]);
    this.context.emit({
      type: 'options',
      models: [...ids].map((id) => ({ id, label: listed.get(id)?.displayName ?? id })),
      model,
      modes: MODES.map(({ id, label }) => ({ id, label })),
      mode,
      takes_images: listed.get(model)?.inputModalities.includes('image') ?? true,
    });
  }
}
