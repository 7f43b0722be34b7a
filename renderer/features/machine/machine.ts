// A machine is one core (a running Codemux app) as the window sees it. Components get their machine from `useMachine`,
// and other code takes it as an argument.
import type { Client } from '../../../protocol/client';
import { messageOf } from '../../../protocol/errors';
import type { Bridge } from '../../../protocol/messages';
import type { Method, Params, Result } from '../../../protocol/methods';
import { reportFailure } from '../../ui/state';
import type { Connection } from './connection';
import { createViewStore, type ViewState, type ViewStore } from './view';

/** The id of the machine that the window was opened on. */
export const PRIMARY_MACHINE = 'primary';

export class Machine {
  readonly client: Client;
  readonly store: ViewStore;
  /** Listens to one of the core's events. */
  readonly on: Connection['on'];

  constructor(
    readonly id: string,
    readonly connection: Connection,
  ) {
    this.client = connection.client;
    this.store = createViewStore(connection);
    this.on = connection.on.bind(connection);
  }

  get view(): ViewState {
    return this.store.getState();
  }

  /** The bridge, but only if the core runs on the same computer as the window, so that local paths are valid there. */
  get localBridge(): Bridge | undefined {
    return this.connection.link.getState() ? undefined : this.connection.bridge;
  }

  /** Makes one of this core's ids, such as a pane's, unique among all the machines in the window. */
  scoped(id: string): string {
    return this.id === PRIMARY_MACHINE ? id : `${this.id}/${id}`;
  }

  /** Calls the core for the user. If the call fails, shows them the error and returns undefined. */
  async act<M extends Method>(method: M, params: Params<M>): Promise<Result<M> | undefined> {
    try {
      return await this.client.call(method, params);
    } catch (error) {
      if (this.connection.isOpen) reportFailure(messageOf(error));
      return undefined;
    }
  }
}

/** For a feature's own state: returns a getter that creates the state once for each machine, on first use. */
export function perMachine<State extends object>(create: (machine: Machine) => State): (machine: Machine) => State {
  const states = new WeakMap<Machine, State>();
  return (machine) => {
    const state = states.get(machine) ?? create(machine);
    states.set(machine, state);
    return state;
  };
}
