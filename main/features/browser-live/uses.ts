// Who is using each workspace's browser. A browser is live while it has a user, and released when its last one has gone.
import type { AnyPane } from '../../panes/kinds';
import type { Panes } from '../../panes/panes';
import { Emitter } from '../../system/emitter';

/** An agent that has not touched the browser for this long no longer uses it, even if its turn never settles. */
const BACKSTOP_MS = 10 * 60_000;
/** A script, or an agent outside Codemux, has no turn that would say when it is done. */
const WITHOUT_TURN_MS = 30_000;

interface User {
  workspaceId: string;
  paneId: string | null;
  /** It began during its pane's turn, and ends with that turn. */
  isTurn: boolean;
  /** How many of its actions are under way. */
  actions: number;
  timer?: NodeJS.Timeout;
}

export class BrowserUses {
  /** The id of a workspace whose browser has gained or lost a user. */
  readonly changed = new Emitter<string>();
  private readonly users = new Set<User>();

  constructor(private readonly panes: Pick<Panes, 'all' | 'find' | 'updated'>) {
    panes.updated.on((pane) => {
      if (this.users.size > 0 && (pane.closed || !pane.state.turn)) this.releaseSettled(pane);
    });
  }

  /** An action has begun. Returns the function to call when it ends. */
  begin(workspaceId: string, paneId: string | null): () => void {
    const user = this.userFor(workspaceId, paneId ?? this.onlyWorkingPane(workspaceId));
    if (!user) return () => {};
    user.actions++;
    clearTimeout(user.timer);
    return () => {
      if (--user.actions > 0 || !this.users.has(user)) return;
      user.timer = setTimeout(() => this.release(user), user.isTurn ? BACKSTOP_MS : WITHOUT_TURN_MS).unref();
    };
  }

  panesUsing(workspaceId: string): (string | null)[] {
    return this.usersOf(workspaceId).map(({ paneId }) => paneId);
  }

  /** Leaves only the users that are in the middle of an action. */
  releaseIdle(workspaceId: string): void {
    for (const user of this.usersOf(workspaceId)) if (user.actions === 0) this.release(user);
  }

  private usersOf(workspaceId: string): User[] {
    return [...this.users].filter((user) => user.workspaceId === workspaceId);
  }

  /** An agent's tool may run outside its pane's processes, as under a daemon. With two at work, neither is named. */
  private onlyWorkingPane(workspaceId: string): string | null {
    const [only, other] = this.panes.all().filter((pane) => pane.workspaceId === workspaceId && pane.state.turn);
    return only && !other ? only.id : null;
  }

  /** Between an agent's turns, what runs in its pane is a background command or a monitor, which is no user. */
  private isInBackground(paneId: string | null): boolean {
    const state = this.panes.find(paneId ?? '')?.state;
    if (!state || state.turn) return false;
    return state.shown.status === 'monitoring' || (state.agent !== null && state.shown.status !== 'unknown');
  }

  private userFor(workspaceId: string, paneId: string | null): User | null {
    if (this.isInBackground(paneId)) return null;
    const isTurn = !!this.panes.find(paneId ?? '')?.state.turn;
    const known = this.usersOf(workspaceId).find((user) => user.paneId === paneId);
    if (known) return Object.assign(known, { isTurn });
    const user = { workspaceId, paneId, isTurn, actions: 0 };
    this.users.add(user);
    this.changed.emit(workspaceId);
    return user;
  }

  private releaseSettled({ id, closed }: AnyPane): void {
    for (const user of this.users)
      if (user.paneId === id && (user.isTurn || closed || this.isInBackground(id))) this.release(user);
  }

  private release(user: User): void {
    clearTimeout(user.timer);
    this.users.delete(user);
    this.changed.emit(user.workspaceId);
  }
}
