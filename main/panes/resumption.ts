// Which session a pane could continue: the occupant's, unless the user has quit it.
import type { Translation } from '../agents/translator';
import { wasToldToLeave } from '../status/occupant';
import { argvOf, cwdOf, environmentOf, seemsAlive } from '../system/processes';
import { type Resumable, resumableFrom } from './resumable';
import type { TerminalPane } from './terminal-pane';

export class Resumption {
  private hadSession = false;

  constructor(
    private readonly pane: TerminalPane,
    public resumable: Resumable | null,
  ) {}

  /** A session keeps its title while it is on offer, and once it is resumed, when agents are slow to name it again. */
  get title(): string | null {
    const { tracker, terminal } = this.pane;
    return tracker.sessionTitle(terminal?.title ?? '', this.isInView ? this.resumable?.title : undefined);
  }

  hooked({ happenings }: Translation): void {
    const { state, tracker, witness, cwd, parts } = this.pane;
    if (happenings.some((happening) => happening.type === 'sessionEnded' && happening.how === 'quit'))
      this.resumable = null;
    if (!state.session || state.session.headless || state.session.id === this.resumable?.session) return;
    const pid = witness.process?.pid;
    const launched = {
      argv: pid ? argvOf(pid) : [],
      cwd: (pid && cwdOf(pid)) || cwd,
      env: pid ? environmentOf(pid) : {},
      loginEnv: parts.launcher.loginEnvironment,
    };
    this.resumable =
      tracker.manifest && state.session.begun ? resumableFrom(tracker.manifest, state.session.id, launched) : null;
  }

  /** Most agents say the same goodbye to the user as to a shutdown, or none, so the user's keys have to tell. */
  followOccupant(): void {
    const { state } = this.pane;
    if (this.hadSession && state.agent === null && wasToldToLeave(state, Date.now())) this.resumable = null;
    this.hadSession = state.agent !== null && (this.hadSession || state.session !== null);
    this.keepTitle();
  }

  /** No other session has taken the pane. Some agents tell theirs only with the next prompt. */
  private get isInView(): boolean {
    const { state, terminal } = this.pane;
    const session = this.resumable?.session;
    if (!session) return false;
    if (state.session) return state.session.id === session;
    return state.agent === null || !!terminal?.foreground?.argv.some((word) => word.endsWith(session));
  }

  private keepTitle(): void {
    const { resumable, title } = this;
    if (!resumable || !title || title === resumable.title || !this.isInView) return;
    const { process } = this.pane.witness;
    // The shell's own title may come before the news of the agent's death.
    if (!process || seemsAlive(process)) this.resumable = { ...resumable, title };
  }
}
