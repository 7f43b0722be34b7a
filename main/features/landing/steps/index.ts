import type { Step } from '../../../../protocol/landing';
import type { StepDefinition } from '../step';
import { close } from './close';
import { commit } from './commit';
import { abort, sendToAgent } from './conflicts';
import { merge } from './merge';
import { fetch, mergePullRequest, openPullRequest, push } from './publish';
import { update } from './update';

export const STEPS: Record<Step, StepDefinition> = {
  ...{ commit, update, merge, push, fetch, close, abort },
  open_pull_request: openPullRequest,
  merge_pull_request: mergePullRequest,
  send_to_agent: sendToAgent,
};
