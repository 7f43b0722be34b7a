import { MARKER_VARIABLES, SESSION_VARIABLES } from '../main/agents/names';
import type { BusReader } from '../main/features/bus/reader';
import { codemuxHome, homePaths } from '../main/system/home';
import { reachApp } from '../main/system/rpc/control-client';
import { formatCaller } from '../protocol/caller';
import type { Client } from '../protocol/client';
import { CodemuxError, codeOf } from '../protocol/errors';
import type { EventMessage } from '../protocol/messages';
import type { Method, Params, Result } from '../protocol/methods';
import { SCRIPT_VARIABLE } from '../protocol/project-commands';

/** The `caller` parameter of a request, which tells the app which pane this command runs in. */
export const caller = formatCaller({
  terminalId: process.env.CODEMUX_SESSION_ID,
  session: SESSION_VARIABLES.map((name) => process.env[name]).find(Boolean),
  pid: process.pid,
});

/** A repository's command may speak for the user no more than an agent may. */
export const by_agent = [...MARKER_VARIABLES, SCRIPT_VARIABLE].some((name) => process.env[name]);

export const notRunning = () =>
  new CodemuxError('unavailable', 'Codemux is not running; start it with codemux, or codemux serve');

export async function withApp<Outcome>(
  use: (client: Client) => Promise<Outcome>,
  onEvent?: (message: EventMessage) => void,
): Promise<Outcome> {
  const app = await reachApp(codemuxHome(), undefined, onEvent);
  if (!app) throw notRunning();
  return use(app.client).finally(app.close);
}

export const call = <M extends Method>(method: M, params: Params<M>): Promise<Result<M>> =>
  withApp((client) => client.call(method, params));

export const loadBus = async () => (await import('../main/features/bus/cli')).openBus(homePaths(codemuxHome()));

/** Calls the app. If the app is closed or unreachable, or quits during the call, reads the bus's files instead. */
export const callOrRead = <M extends Method>(
  method: M,
  params: Params<M>,
  read: (reader: BusReader) => Result<M> | Promise<Result<M>>,
): Promise<Result<M>> =>
  call(method, params).catch(async (error) => {
    if (codeOf(error) !== 'unavailable') throw error;
    return read((await loadBus()).reader);
  });
