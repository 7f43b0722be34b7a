// `codemux land`: takes a workspace's steps towards its merge, one after another.
import type { Command } from 'commander';
import type { Client } from '../protocol/client';
import { CodemuxError } from '../protocol/errors';
import type { Landing, Route, Step } from '../protocol/landing';
import { asDetail } from '../protocol/text';
import { by_agent, caller, withApp } from './call';
import { JSON_OPTION, type JsonOption, present, say } from './output';
import { namedWorkspace, WORKSPACE_ARGUMENT } from './workspace-argument';

interface Options extends JsonOption {
  message?: string;
  pr?: boolean;
  draft?: boolean;
  close?: boolean;
  ignoreCheck?: boolean;
}

const SCRIPTED: Step[] = ['commit', 'update', 'merge', 'push', 'open_pull_request'];
/** The base may move between an update and the merge, as when other workspaces land at the same time. */
const MAX_STEPS = 40;

class Run {
  readonly steps: Step[] = [];
  readonly notes: string[] = [];
  url: string | null = null;
  private readonly route: Route;

  constructor(
    private readonly client: Client,
    private readonly options: Options,
  ) {
    this.route = options.pr ? 'remote' : 'local';
  }

  async read(workspace_id: string | undefined): Promise<Landing> {
    const landing = await this.client.call('landing.get', { ...namedWorkspace(workspace_id), route: this.route });
    if (!landing) throw new CodemuxError('not_found', 'the workspace is not in a git repository; run git init there');
    if (landing.state === 'stopped') {
      const remedy = landing.next ? '; resolve them, or open Changes to send them to the agent' : '';
      throw new CodemuxError('refused', landing.summary + remedy);
    }
    return landing;
  }

  /** Resolves to false if the step was no longer a possible one. */
  async take(step: Step, { workspace_id, shown }: Landing): Promise<boolean> {
    const { message, draft, json } = this.options;
    const request = { workspace_id, step, route: this.route, shown, scripted: true, draft, caller, by_agent };
    const { done, notes, url } = await this.client.call('landing.step', {
      ...request,
      ...(step === 'commit' && { message }),
    });
    if (!done || step === 'fetch') return done !== null;
    this.steps.push(step);
    this.url = url ?? this.url;
    if (!json) say(asDetail(done));
    this.tell(notes);
    return true;
  }

  tell(notes: string[]): void {
    for (const note of notes.filter((one) => !this.notes.includes(one))) {
      this.notes.push(note);
      console.error(asDetail(note));
    }
  }

  async toTheEnd(first: Landing): Promise<Landing> {
    let landing = first;
    for (let count = 0; landing.next && SCRIPTED.includes(landing.next.step); count++) {
      const { step, warnings } = landing.next;
      // Only the files that were there at the start are the user's decision.
      if (step === 'commit' && count > 0) {
        throw new CodemuxError(
          'refused',
          'files changed while it ran, so it went no further; look at them, and run it again',
        );
      }
      if (count === MAX_STEPS) throw new CodemuxError('refused', `${landing.base} keeps changing; run it again`);
      this.tell(warnings);
      const { workspace_id, shown } = landing;
      const wasTaken = await this.take(step, landing);
      landing = await this.read(workspace_id);
      // The update had nothing to merge, so another would not help.
      if (wasTaken && step === 'update' && landing.shown === shown) break;
    }
    return landing;
  }
}

const land = (workspace: string | undefined, options: Options) =>
  withApp(async (client) => {
    if (options.draft && !options.pr) throw new CodemuxError('invalid_request', '--draft needs --pr');
    const run = new Run(client, options);
    let landing = await run.read(workspace);
    const { workspace_id } = landing;
    if (landing.check === 'failed' && landing.state !== 'merged' && !options.ignoreCheck) {
      throw new CodemuxError('refused', 'the check failed on these files; fix them, or add --ignore-check');
    }
    if (options.pr) {
      await run.take('fetch', landing);
      const fetched = await run.read(workspace_id);
      // The files must still be those that were there at the start.
      landing = { ...fetched, shown: landing.shown };
    }
    landing = await run.toTheEnd(landing);

    const mayClose = landing.next?.step === 'close';
    if (mayClose && options.close) await run.take('close', landing);
    const { state, branch, base, summary } = landing;
    const url = landing.url ?? run.url;
    const lines = [
      run.steps.length === 0 ? asDetail(summary) : [],
      url ? asDetail(url) : [],
      mayClose && !options.close
        ? `To close the task with its worktree and branch: codemux land ${workspace_id} --close`
        : [],
    ];
    present(
      options,
      { workspace_id, state, branch, base, steps: run.steps, url, notes: run.notes },
      lines.flat().join('\n'),
    );
  });

export function addLandCommand(program: Command): void {
  program
    .command('land')
    .description("commit a workspace's work, update it from its base, and merge it or open a pull request")
    .argument(...WORKSPACE_ARGUMENT)
    .option('-m, --message <message>', "the commit's message (default: from the prompt and the agent's last words)")
    .option('--pr', 'push and open a pull request, in place of the local merge')
    .option('--draft', 'open the pull request as a draft')
    .option('--close', 'once it is merged, close the task with its worktree and branch')
    .option('--ignore-check', "go on although the project's check has failed")
    .option(...JSON_OPTION)
    .action(land);
}
