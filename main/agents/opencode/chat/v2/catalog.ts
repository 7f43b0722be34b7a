// The models, modes, slash commands and skills that OpenCode 2 offers in a folder. OpenCode calls a mode an agent,
// and an effort a variant of the model.
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import type { OpenCodeHttp } from '../http';

const LOADS_WITHIN_MS = 30_000;
const CHECK_EVERY_MS = 100;

export const modelRefSchema = z.object({ providerID: z.string(), id: z.string(), variant: z.string().optional() });
export type ModelRef = z.infer<typeof modelRefSchema>;

const modelSchema = modelRefSchema.extend({
  name: z.string(),
  enabled: z.boolean(),
  variants: z.array(z.object({ id: z.string() })).default([]),
  limit: z.object({ context: z.number() }),
});
const description = z.string().default('');
const agentSchema = z.object({ id: z.string(), name: z.string(), mode: z.string(), hidden: z.boolean() });

export const modelIdOf = ({ providerID, id }: ModelRef) => `${providerID}/${id}`;

export async function loadCatalog(server: OpenCodeHttp) {
  const read = async <Data>(route: string, schema: z.ZodType<Data>) =>
    z.object({ data: schema }).parse(await server.get(route)).data;
  // Models and agents come from plugins, which load after the first request that names the folder.
  const deadline = performance.now() + LOADS_WITHIN_MS;
  while ((await read('/api/plugin', z.array(z.unknown()))).length === 0 && performance.now() < deadline) {
    await sleep(CHECK_EVERY_MS);
  }
  const [models, defaultModel, agents, commands, skills] = await Promise.all([
    read('/api/model', z.array(modelSchema)),
    read('/api/model/default', modelRefSchema.nullish()),
    read('/api/agent', z.array(agentSchema)),
    read('/api/command', z.array(z.object({ name: z.string(), description }))),
    read('/api/skill', z.array(z.object({ id: z.string(), description }))).catch(() => []),
  ]);
  return {
    models: models.filter(({ enabled }) => enabled),
    defaultModel,
    modes: agents.filter(({ mode, hidden }) => mode !== 'subagent' && !hidden),
    commands,
    skills,
  };
}

export type Catalog = Awaited<ReturnType<typeof loadCatalog>>;
