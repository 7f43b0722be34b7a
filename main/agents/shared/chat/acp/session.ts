// The ACP handshake. It resumes the earlier session where that is possible, and otherwise starts a new one.
import { setImmediate as afterInput, setTimeout as sleep } from 'node:timers/promises';
import { type AgentCapabilities, type ClientContext, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { VERSION } from '../../../../../protocol/version';
import type { DriverContext } from '../driver';
import { withAuthentication } from './authenticate';
import type { Dialect } from './dialect';
import { isErrorReply, needsSignIn, reasonOf } from './endings';

const QUIET_MS = 250;
const MAX_REPLAY_MS = 10_000;

export interface Session {
  id: string;
  /** The reply that opened the session, which lists its models and modes. */
  setup: unknown;
  takesImages: boolean;
  canResume: boolean;
}

/** Some agents keep replaying a session's history after their reply. Only a pause shows that they have finished. */
export class Replay {
  private isGoing = false;

  heard(): void {
    this.isGoing = true;
  }

  async over(): Promise<void> {
    const deadline = performance.now() + MAX_REPLAY_MS;
    do {
      this.isGoing = false;
      await sleep(QUIET_MS);
      await afterInput();
    } while (this.isGoing && performance.now() < deadline);
  }
}

export async function openSession(
  agent: ClientContext,
  context: DriverContext,
  dialect: Dialect,
  replay: Replay,
): Promise<Session> {
  const { label } = context;
  const initialized = await agent.request('initialize', {
    protocolVersion: PROTOCOL_VERSION,
    clientInfo: { name: 'codemux', title: 'Codemux', version: VERSION },
    // The agent reads files, writes files and runs commands itself, as it does in a terminal.
    clientCapabilities: { fs: { readTextFile: false, writeTextFile: false }, terminal: false },
  });
  if (initialized?.protocolVersion !== PROTOCOL_VERSION) {
    throw new Error(`${label} speaks ACP version ${initialized?.protocolVersion}, and Codemux ${PROTOCOL_VERSION}.`);
  }
  const offered = Array.isArray(initialized.authMethods) ? initialized.authMethods : [];
  return withAuthentication({ agent, context, offered, hasOwnCommand: !!dialect.signIn }, () =>
    resumeOrCreate(agent, context, initialized.agentCapabilities, replay),
  );
}

async function resumeOrCreate(
  agent: ClientContext,
  { label, cwd, resume, emit }: DriverContext,
  can: AgentCapabilities | undefined,
  replay: Replay,
): Promise<Session> {
  const takesImages = can?.promptCapabilities?.image === true;
  const canResume = !!(can?.sessionCapabilities?.resume || can?.loadSession);
  const place = { cwd, mcpServers: [] };

  async function reopen(sessionId: string): Promise<unknown> {
    if (can?.sessionCapabilities?.resume) return agent.request('session/resume', { sessionId, ...place });
    const setup = await agent.request('session/load', { sessionId, ...place });
    await replay.over();
    return setup;
  }

  let obstacle = resume && 'It does not offer that.';
  if (resume && canResume) {
    try {
      return { id: resume, setup: await reopen(resume), takesImages, canResume };
    } catch (error) {
      if (!isErrorReply(error) || needsSignIn(error)) throw error;
      obstacle = reasonOf(error);
    }
  }

  const setup = await agent.request('session/new', place);
  const created = z.object({ sessionId: z.string().min(1) }).safeParse(setup);
  if (!created.success) throw new Error(`${label} did not name its new session.`);
  if (obstacle) {
    const text = `${label} could not resume the session, so it does not remember the messages above. ${obstacle}`;
    emit({ type: 'notice', text });
  }
  return { id: created.data.sessionId, setup, takesImages, canResume };
}
