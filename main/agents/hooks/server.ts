// The app's own server for hooks, and the validation of each hook's body. Its meaning is left to the adapters.
// Hooks from panes come through a keeper (the process that holds the terminals) instead, where one takes them.
import * as z from 'zod';
import { CodemuxError } from '../../../protocol/errors';
import { parseJson } from '../../../protocol/json';
import type { HomePaths } from '../../system/home';
import { type HookPost, listenForHooks } from '../../system/rpc/hook-listener';
import { saveFailure } from '../../system/store';
import { publishAddress } from './address';

export interface HookCall extends Omit<HookPost, 'body'> {
  payload: Record<string, unknown>;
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

const PUBLISH_RETRY_MS = 2000;

const payloadSchema = z.record(z.string(), z.unknown());

/** Throws unless the body is a JSON object. */
export function callIn({ body, ...rest }: HookPost): HookCall {
  const payload = payloadSchema.safeParse(parseJson(body));
  if (!payload.success) throw new CodemuxError('refused', 'the body must be a JSON object');
  return { ...rest, payload: payload.data };
}

/** Listens on a random port of 127.0.0.1, and publishes it for the notifier until it is closed. */
export async function startHookServer({ paths, onHook }: HookServerOptions): Promise<HookServer> {
  const { port, secret, close } = await listenForHooks((post) => onHook(callIn(post)));
  let withdrawAddress = () => {};
  let retry: NodeJS.Timeout | undefined;
  /**
   * Returns the problem instead of throwing. The app must still start, since the user needs its terminals to free a
   * full disk.
   */
  function publish(): string | null {
    try {
      withdrawAddress = publishAddress(paths, port, secret);
      return null;
    } catch (error) {
      retry = setTimeout(publish, PUBLISH_RETRY_MS).unref();
      return `${saveFailure(paths.hooks, error).message}. Hooks cannot reach Codemux until that is mended.`;
    }
  }
  const problem = publish();
  return {
    port,
    problem,
    async close() {
      const closed = close();
      clearTimeout(retry);
      withdrawAddress();
      await closed;
    },
  };
}
