// A chat's session on an OpenCode 2 server: opens or resumes it, prompts it, and sets its model and mode.
import * as z from 'zod';
import type { DriverContext, DriverPrompt } from '../../../shared/chat/driver';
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
    session.announce();
    return session;
  }

  get contextWindow(): number | null {
    return this.findModel(modelIdOf(this.model))?.limit.context || null;
  }

  /** Returns whether an execution is certain to follow. A slash command may do its work without one. */
  async prompt({ text, images }: DriverPrompt): Promise<boolean> {
    const files = images.map(({ type, data }) => ({ uri: `data:${type};base64,${data}` }));
    const [, name = '', rest = ''] = text.trim().match(/^\/(\S+)\s*(.*)$/s) ?? [];
    const isCommand = this.catalog.commands.includes(name);
    if (name === 'compact') await this.post('compact', {});
    else if (isCommand) await this.post('command', { name, text: rest, files });
    else await this.post('prompt', { text, files });
    return name === 'compact' || !isCommand;
  }

  async configure({ model, mode }: { model?: string; mode?: string }): Promise<void> {
    if (model && model !== modelIdOf(this.model)) {
      const found = this.findModel(model);
      if (!found) throw new Error(`It has no model ${model}.`);
      await this.post('model', { model: modelRefSchema.parse(found) });
      this.selected({ model: found });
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
    this.context.emit({
      type: 'options',
      models: models.map((model) => ({ id: modelIdOf(model), label: `${model.providerID}/${model.name}` })),
      model: modelIdOf(this.model),
      modes: modes.map(({ id, name }) => ({ id, label: name })),
      mode: this.mode,
      takes_images: true,
    });
  }

  private findModel(id: string) {
    return this.catalog.models.find((model) => modelIdOf(model) === id);
  }

  private post(action: string, body: object): Promise<unknown> {
    return this.server.post(`${routeOf(this.id)}/${action}`, body);
  }
}
