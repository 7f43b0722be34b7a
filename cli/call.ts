import { reachApp } from '../main/server/control-client';
import { codemuxHome } from '../main/system/home';
import { formatCaller } from '../protocol/caller';
import type { Client } from '../protocol/client';
import { CodemuxError } from '../protocol/errors';
import type { Method, Params, Result } from '../protocol/methods';

/** Tells the app which pane this command runs in. */
export const caller = formatCaller({
  terminalId: process.env.CODEMUX_SESSION_ID,
  session: process.env.CODEX_THREAD_ID,
});

export async function withApp<Outcome>(use: (client: Client) => Promise<Outcome>): Promise<Outcome> {
  const app = await reachApp(codemuxHome());
  if (!app) throw new CodemuxError('unavailable', 'Codemux is not running; start it with codemux, or codemux serve');
  return use(app.client).finally(app.close);
}

export const call = <M extends Method>(method: M, params: Params<M>): Promise<Result<M>> =>
  withApp((client) => client.call(method, params));
