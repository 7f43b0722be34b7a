// Copies the agents of a running herdr, another agent multiplexer, to the bus.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createConnection } from 'node:net';
import path from 'node:path';
import { promisify } from 'node:util';
import * as z from 'zod';
import { seconds } from '../../../protocol/bus';
import { CodemuxError, messageOf } from '../../../protocol/errors';
import { MAX_HOOK_BYTES } from '../../../protocol/limits';
import { type BusEntry, isUnseen } from '../../../protocol/status';
import { asTitle } from '../../../protocol/text';
import type { Manifests } from '../../agents/manifests';
import { configHomeIn } from '../../system/home';
import { readLines } from '../../system/lines';
import type { BusFolder } from './folder';
import { type BusRecord, type Records, recordName } from './records';
import { afterSeen, isHeartbeat, statusOf } from './reports';

const TIMEOUT_MS = 3000;
/** A mirrored entry goes stale after this long without a sync, whatever its state. */
const STALE_AFTER_S = 60;

const text = z.string().optional().catch(undefined);
const agentSchema = z.object({
  pane_id: z.string(),
  agent_status: z.enum(['idle', 'working', 'blocked', 'done', 'unknown']).catch('unknown'),
  state_change_seq: z.number().catch(0),
  agent_session: z.object({ value: text }).optional().catch(undefined),
  ...{ agent: text, display_agent: text, name: text, cwd: text, foreground_cwd: text, terminal_title_stripped: text },
  /** Only Codemux's herdr-compatible socket sends this field. Such agents are Codemux's own, and are not mirrored. */
  occupant: text,
});
type HerdrAgent = z.infer<typeof agentSchema>;
const replySchema = z.object({ result: z.object({ agents: z.array(agentSchema.nullable().catch(null)) }) });

function socketIn(env: NodeJS.ProcessEnv): string {
  const folder = path.join(configHomeIn(env), 'herdr');
  return (
    env.HERDR_SOCKET_PATH ||
    path.join(folder, ...(env.HERDR_SESSION ? ['sessions', env.HERDR_SESSION] : []), 'herdr.sock')
  );
}

async function askSocket(address: string): Promise<string> {
  const socket = createConnection({ path: address, signal: AbortSignal.timeout(TIMEOUT_MS) });
  const line = new Promise<string>((onLine, reject) => {
    readLines(socket, { maxBytes: MAX_HOOK_BYTES, onLine, onTooLong: () => socket.destroy() });
    once(socket, 'close').then(() => reject(new Error('it gave no answer')), reject);
  });
  socket.write(`${JSON.stringify({ id: 'codemux', method: 'agent.list', params: {} })}\n`);
  return line.finally(() => socket.destroy());
}

async function askCommand(env: NodeJS.ProcessEnv): Promise<string> {
  const options = { env, timeout: TIMEOUT_MS, maxBuffer: MAX_HOOK_BYTES };
  return (await promisify(execFile)(env.HERDR_BIN_PATH || 'herdr', ['agent', 'list'], options)).stdout;
}

/**
 * If the socket fails, `herdr agent list` can find a server elsewhere. That command is too costly for the periodic
 * sync.
 */
async function listAgents(env: NodeJS.ProcessEnv, mayRunCommand: boolean): Promise<HerdrAgent[]> {
  const address = socketIn(env);
  try {
    const reply = await askSocket(address).catch((error) =>
      mayRunCommand ? askCommand(env).catch(() => Promise.reject(error)) : Promise.reject(error),
    );
    const agents = replySchema.safeParse(JSON.parse(reply)).data?.result.agents;
    if (!agents) throw new Error('its answer is not a list of agents');
    return agents.flatMap((agent) => (agent && agent.occupant === undefined ? agent : []));
  } catch (error) {
    throw new CodemuxError(
      'unavailable',
      `cannot ask herdr at ${address} (${messageOf(error)}); start it, or set HERDR_SOCKET_PATH`,
    );
  }
}

function recordOf(agent: HerdrAgent, before: BusRecord | undefined, manifests: Manifests): BusRecord {
  const { pane_id, agent_status: state, state_change_seq: seq } = agent;
  const kind = agent.display_agent ?? agent.agent ?? 'agent';
  const now = seconds(Date.now());
  const entry: BusEntry = {
    key: `herdr:${pane_id}`,
    agent: (manifests.find(kind) ?? manifests.find(agent.agent ?? ''))?.agent ?? asTitle(kind),
    state,
    status: statusOf(state),
    unseen: isUnseen(state),
    source: 'herdr',
    updated_at: now,
    title: asTitle([agent.name, agent.terminal_title_stripped].filter(Boolean).join(' · ')) || undefined,
    cwd: agent.foreground_cwd ?? agent.cwd,
  };
  const wasSeen = before?.entry.state === 'idle' && before.mirror?.status === state && before.mirror.seq === seq;
  return {
    entry: { ...((wasSeen && afterSeen(entry)) || entry), stale_after: now + STALE_AFTER_S },
    herdr_pane: pane_id,
    mirror: { session: agent.agent_session?.value, seq, status: state },
  };
}

function changesFor(records: Records, agents: HerdrAgent[], manifests: Manifests) {
  const gone = new Map([...records.all()].filter(([, { mirror }]) => mirror));
  const written = agents.flatMap((agent) => {
    const name = recordName(`herdr ${agent.pane_id}`);
    const before = gone.get(name);
    gone.delete(name);
    const record = recordOf(agent, before, manifests);
    return isHeartbeat(before?.entry, record.entry) && before?.mirror?.seq === record.mirror?.seq
      ? []
      : { name, record };
  });
  return { written, gone: [...gone.keys()] };
}

export async function mirror(bus: BusFolder, agents: HerdrAgent[], manifests: Manifests): Promise<void> {
  if (Object.values(changesFor(bus.records, agents, manifests)).flat().length === 0) return;
  await bus.update((records) => {
    const { written, gone } = changesFor(records, agents, manifests);
    for (const name of gone) records.remove(name);
    for (const { name, record } of written) records.put(name, record);
  });
}

/** Returns the number of herdr's agents. If herdr does not answer, they are all removed from the bus. */
export async function syncHerdr(
  bus: BusFolder,
  env: NodeJS.ProcessEnv,
  manifests: Manifests,
  { mayRunCommand = true } = {},
): Promise<number> {
  const agents = await listAgents(env, mayRunCommand).catch(async (error) => {
    await mirror(bus, [], manifests);
    throw error;
  });
  await mirror(bus, agents, manifests);
  return agents.length;
}
