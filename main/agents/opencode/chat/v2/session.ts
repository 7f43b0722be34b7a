// A chat's session on an OpenCode 2 server: opens or resumes it, prompts it, and sets its model, mode and effort.
import { pathToFileURL } from 'node:url';
import * as z from 'zod';
import { commandIn } from '../../../../../protocol/prompt-syntax';
import type { Choice, DriverContext, DriverPrompt } from '../../../shared/chat/driver';
import { DEFAULT_EFFORT, effortOption } from '../../../shared/chat/efforts';
import { COMPACT } from '../compact';
import { ErrorReply, type OpenCodeHttp } from '../http';
import { type Catalog, loadCatalog, type ModelRef, modelIdOf, modelRefSchema } from './catalog';

const sessionSchema = z.object({
  data: z.object({ id: z.string(), agent: z.string().optional(), model: modelRefSchema.optional() }),
});

export const routeOf = (session: string) => `/api/session/${encodeURIComponent(session)}`;

async function resumeOrCreate(server: OpenCodeHttp, { resume, cwd, label, emit }: DriverContext) {
  try {
    if (resume) return sessionSchema.parse(await server.get(routeOf(resume))).data;
  } catch (error) {
    if (!(error instanceof ErrorReply) || error.status >= 500) throw error;
    const text = `${label} could not resume the session, so it does not remember the messages above. ${error.message}`;
    emit({ type: 'notice', text });
  }
  return sessionSchema.parse(await server.post('/api/session', { location: { directory: cwd } })).data;
}

const attachmentsOf = ({ images, files = [] }: DriverPrompt) => [
  ...images.map(({ type, data }) => ({ uri: `data:${type};base64,${data}` })),
  ...files.map((file) => ({ uri: pathToFileURL(file).href })),
];

export class Session {
  private constructor(
    readonly id: string,
    private readonly server: OpenCodeHttp,
    private readonly context: DriverContext,
    private readonly catalog: Catalog,
    private model: ModelRef,
    private mode: string | null,
  ) {}

  static async open(server: OpenCodeHttp, context: DriverContext): Promise<Session> {
    const { label, emit } = context;
    const catalog = await loadCatalog(server);
    const defaultModel = catalog.defaultModel ?? catalog.models[0];
    if (!defaultModel) {
      throw new Error(
        `${label} is not signed in. Run \`opencode auth login\` in a terminal to sign in, then try again.`,
      );
    }
    const { id, model = defaultModel, agent = catalog.modes[0]?.id } = await resumeOrCreate(server, context);
    const session = new Session(id, server, context, catalog, model, agent ?? null);
    for (const category of ['model', 'mode'] as const) {
      const wanted = context[category];
      await session.configure({ [category]: wanted ?? undefined }).catch((error: Error) => {
        emit({ type: 'notice', text: `${label} did not take the ${category} ${wanted}. ${error.message}` });
      });
    }
    // The model may no longer have the effort that was chosen.
    if (context.effort) await session.configure({ effort: context.effort }).catch(() => {});
    session.announce();
    const skills = catalog.skills.map(({ id, description }) => ({ name: id, description }));
    const commands = [COMPACT, ...[...catalog.commands, ...skills].map((command) => ({ ...command, hint: '' }))];
    emit({ type: 'options', commands, compact_prompt: `/${COMPACT.name}` });
    return session;
  }

  get contextWindow(): number | null {
    return this.findModel(modelIdOf(this.model))?.limit.context || null;
  }

  /** Returns whether an execution is certain to follow. A slash command may do its work without one. */
  async prompt(prompt: DriverPrompt): Promise<boolean> {
    const { text } = prompt;
    const files = attachmentsOf(prompt);
    const { name, args } = commandIn(text) ?? {};
    const isCommand = this.catalog.commands.some((command) => command.name === name);
    const skills = this.catalog.skills.flatMap(({ id }) => (id === name ? { id } : []));
    if (name === COMPACT.name) await this.post('compact', {});
    else if (isCommand) await this.post('command', { name, text: args, files });
    else await this.post('prompt', { text, files, ...(skills.length > 0 && { skills }) });
    return name === COMPACT.name || !isCommand;
  }

  async steer(prompt: DriverPrompt): Promise<void> {
    await this.post('prompt', { text: prompt.text, files: attachmentsOf(prompt), delivery: 'steer' });
  }

  async configure({ model, mode, effort }: Choice): Promise<void> {
    if (effort || (model && model !== modelIdOf(this.model))) {
      const found = this.findModel(model ?? modelIdOf(this.model));
      if (!found) throw new Error(`It has no model ${model ?? modelIdOf(this.model)}.`);
      const variant = found.variants.find(({ id }) => id === (effort ?? this.model.variant))?.id;
      const chosen = { providerID: found.providerID, id: found.id, variant };
      await this.post('model', { model: chosen });
      this.selected({ model: chosen });
    }
    if (mode && mode !== this.mode) {
      if (!this.catalog.modes.some(({ id }) => id === mode)) throw new Error(`It has no mode ${mode}.`);
      await this.post('agent', { agent: mode });
      this.selected({ agent: mode });
    }
  }

  /** The model or the mode has changed, which OpenCode may also do by itself. */
  selected({ model, agent }: { model?: ModelRef; agent?: string }): void {
    this.model = model ?? this.model;
    this.mode = agent ?? this.mode;
    this.announce();
  }

  private announce(): void {
    const { models, modes } = this.catalog;
    const variants = this.findModel(modelIdOf(this.model))?.variants.map(({ id }) => id) ?? [];
    this.context.emit({
      type: 'options',
      models: models.map((model) => ({ id: modelIdOf(model), label: `${model.providerID}/${model.name}` })),
      model: modelIdOf(this.model),
      modes: modes.map(({ id, name }) => ({ id, label: name })),
      mode: this.mode,
      efforts: variants.length > 0 ? [...new Set([DEFAULT_EFFORT, ...variants])].map(effortOption) : [],
      effort: this.model.variant ?? DEFAULT_EFFORT,
      takes_images: true,
      can_steer: true,
    });
  }

  private findModel(id: string) {
    return this.catalog.models.find((model) => modelIdOf(model) === id);
  }

  private post(action: string, body: object): Promise<unknown> {
    return this.server.post(`${routeOf(this.id)}/${action}`, body);
  }
}
