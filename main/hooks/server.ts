// Receives what the notifier posts. It checks a call's form, and leaves its meaning to the agents' adapters.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import express, { type ErrorRequestHandler, type Request, type Response } from 'express';
import { z } from 'zod';
import { CodemuxError, messageOf } from '../../protocol/errors';
import { parseJson } from '../../protocol/json';
import { MAX_HOOK_BYTES } from '../../protocol/limits';
import { asDetail } from '../../protocol/text';
import { isTrusted, newSecret } from '../server/http-guard';
import type { HomePaths } from '../system/home';
import { saveFailure } from '../system/store';
import { publishAddress } from './address';

export interface HookCall {
  agent: string;
  /** The pane's CODEMUX_SESSION_ID; null from another terminal, where hooks are installed `--everywhere`. */
  terminalId: string | null;
  /** For an agent whose payloads do not name it. */
  event?: string;
  /** The notifier's process, which lives until the reply. */
  pid?: number;
  payload: Record<string, unknown>;
  /** Those of the forwarded variables that the hook's process had. */
  env: Record<string, string>;
}

export interface HookServer {
  port: number;
  /** Why the port could not be published. */
  problem: string | null;
  close(): Promise<void>;
}

interface HookServerOptions {
  paths: HomePaths;
  /** Runs before the reply. An agent waits for each of its hooks, so they arrive in order. */
  onHook(hook: HookCall): unknown;
}

const payloadSchema = z.record(z.string(), z.unknown());
const pidSchema = z.coerce.number().pipe(z.int32().min(1)).optional().catch(undefined);
const httpErrorSchema = z.object({ status: z.int().min(400).max(499) });

function readCall(request: Request<{ agent: string }>): HookCall {
  const payload = payloadSchema.safeParse(parseJson(request.body ?? ''));
  if (!payload.success) throw new CodemuxError('invalid_request', 'the body must be a JSON object');
  const variables = [...(request.get('Codemux-Env') ?? '').matchAll(/(\w+)=(\S+)/g)];
  return {
    agent: request.params.agent,
    terminalId: request.get('Codemux-Session') || null,
    event: request.get('Codemux-Event') || undefined,
    pid: pidSchema.parse(request.get('Codemux-Pid')),
    payload: payload.data,
    env: Object.fromEntries(variables.map(([, name, value]) => [name, value])),
  };
}

function refuse(response: Response, status: number, reason: string): void {
  response
    .status(status)
    .type('text')
    .send(`${asDetail(reason)}\n`);
}

const refuseOnError: ErrorRequestHandler = (error, _request, response, _next) => {
  const status = error instanceof CodemuxError ? 400 : (httpErrorSchema.safeParse(error).data?.status ?? 500);
  refuse(response, status, messageOf(error));
};

function hookApp(secret: string, onHook: HookServerOptions['onHook']) {
  return express()
    .disable('x-powered-by')
    .use((request, response, next) => {
      if (!isTrusted(request, request.get('Authorization')?.match(/^Bearer (.+)$/)?.[1], secret)) {
        refuse(response, 403, 'a hook needs the secret, a loopback Host and no foreign Origin');
      } else if (Number(request.get('Content-Length')) > MAX_HOOK_BYTES) {
        // The body parser would refuse too, but only once the whole body had arrived.
        refuse(response, 413, `a hook's body may hold at most ${MAX_HOOK_BYTES} bytes`);
      } else {
        next();
      }
    })
    .use(express.text({ type: () => true, limit: MAX_HOOK_BYTES, inflate: false }))
    .post('/hooks/:agent', async (request, response) => {
      await onHook(readCall(request));
      response.status(204).end();
    })
    .use((_request: Request, response: Response) => refuse(response, 404, 'hooks are posted to /hooks/AGENT'))
    .use(refuseOnError);
}

/** Listens on a random port of 127.0.0.1, and publishes it for the notifier until it is closed. */
export async function startHookServer({ paths, onHook }: HookServerOptions): Promise<HookServer> {
  const secret = newSecret();
  const server = hookApp(secret, onHook).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  let withdrawAddress = () => {};
  let problem: string | null = null;
  try {
    withdrawAddress = publishAddress(paths, port, secret);
  } catch (error) {
    // The terminals must stay within reach, as they are where a full disk gets emptied.
    problem = `${saveFailure(paths.hooks, error).message}. Hooks cannot reach Codemux until it is restarted.`;
  }
  return {
    port,
    problem,
    async close() {
      const closed = new Promise((done) => server.close(done));
      server.closeAllConnections();
      withdrawAddress();
      await closed;
    },
  };
}
