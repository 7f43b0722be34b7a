import type { Status } from '../../../protocol/status';
import { asTitle } from '../../../protocol/text';
import type { Manifests } from '../../agents/manifests';
import { HELD, MAIN } from '../../status/signal';
import { initialState } from '../../status/state';
import { nextDeadline } from '../../status/time';
import { applyReport, PROGRAM_STATUS_OSC, parseReport } from '../../terminals/program-status';
import type { TraceLine } from './trace';
import { Tracker } from './tracker';

const OSC = /\x1b\](\d+);([^\x07\x1b]*)(?:\x07|\x1b\\)/g;
const TITLE_CODES = [0, 2];
const PROGRESS_CLEARED = /^9;4;0(;|$)/;

/** A line of a trace, or the moment at which a hook that waited for a decision returned. */
type Step = TraceLine | { t: number; kind: 'release' };

export function stepsOf(lines: TraceLine[]): Step[] {
  const releases = lines.flatMap((line) =>
    line.kind === 'hook' && line.waitsMs ? { t: line.t + line.waitsMs, kind: 'release' as const } : [],
  );
  return [...lines, ...releases].sort((a, b) => a.t - b.t);
}

function applyOutput(tracker: Tracker, t: number, data: string): void {
  for (const [, code, body = ''] of data.matchAll(OSC)) {
    if (TITLE_CODES.includes(Number(code))) tracker.title(t, asTitle(body));
    if (PROGRESS_CLEARED.test(`${code};${body}`)) tracker.progressCleared(t);
    const report = Number(code) === PROGRAM_STATUS_OSC && parseReport(body);
    if (report) tracker.reports(t, applyReport(tracker.evidence.records, report));
  }
}

export function applyStep(tracker: Tracker, agent: string, step: Step): void {
  for (let due = nextDeadline(tracker.state); due !== null && due <= step.t; due = nextDeadline(tracker.state)) {
    tracker.dispatch(due, 'time passed', { type: 'tick' });
  }
  // A trace records no processes, so its agent is assumed to be in the foreground throughout.
  tracker.arrived(step.t, agent);
  if (step.kind === 'hook') {
    const { event, env, payload, ctx, waitsMs } = step;
    tracker.hook(step.t, agent, { event, env, payload: ctx ? { ...payload, ctx } : payload, held: !!waitsMs });
  } else if (step.kind === 'release')
    tracker.dispatch(step.t, 'the hook returned', { type: 'requestClosed', scope: MAIN, key: HELD });
  else if (step.kind === 'osc') applyOutput(tracker, step.t, step.data);
  else if (step.kind === 'input') tracker.input(step.t, step.data);
}

/** Runs a trace as a pane that nobody looks at, and returns the status at each of its notes. */
export function replay(name: string, lines: TraceLine[], manifests: Manifests) {
  const { agent } = manifests.get(name);
  const tracker = new Tracker(initialState(lines[0]?.t ?? 0), manifests);
  const checkpoints: { t: number; status: Status }[] = [];
  for (const step of stepsOf(lines)) {
    applyStep(tracker, agent, step);
    if (step.kind === 'note') checkpoints.push({ t: step.t, status: tracker.state.shown.status });
  }
  return { checkpoints, evidence: tracker.history, trace: tracker.trace };
}
