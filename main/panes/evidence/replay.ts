import type { Status } from '../../../protocol/status';
import { asTitle } from '../../../protocol/text';
import type { Manifests } from '../../agents/manifests';
import { HELD, MAIN } from '../../status/signal';
import { initialState } from '../../status/state';
import { nextDeadline } from '../../status/time';
import { applyReport, PROGRAM_STATUS_OSC, parseReport, type StatusRecord } from '../../terminals/program-status';
import type { TraceLine } from './trace';
import { Tracker } from './tracker';

const OSC = /\x1b\](\d+);([^\x07\x1b]*)(?:\x07|\x1b\\)/g;
const TITLE_CODES = [0, 2];
const PROGRESS_CLEARED = /^9;4;0(;|$)/;

/** Runs a trace as a pane that nobody looks at, and gives the status at each of its notes. */
export function replay(name: string, lines: TraceLine[], manifests: Manifests) {
  const { agent } = manifests.get(name);
  const tracker = new Tracker(initialState(lines[0]?.t ?? 0), manifests);
  const checkpoints: { t: number; status: Status }[] = [];
  let records: StatusRecord[] = [];

  const output = (t: number, data: string) => {
    for (const [, code, body = ''] of data.matchAll(OSC)) {
      if (TITLE_CODES.includes(Number(code))) tracker.title(t, asTitle(body));
      if (PROGRESS_CLEARED.test(`${code};${body}`)) tracker.progressCleared(t);
      const report = Number(code) === PROGRAM_STATUS_OSC && parseReport(body);
      if (!report) continue;
      records = applyReport(records, report);
      tracker.reports(t, records);
    }
  };

  const releases = lines.flatMap((line) =>
    line.kind === 'hook' && line.waitsMs ? { t: line.t + line.waitsMs, kind: 'release' as const } : [],
  );

  for (const line of [...lines, ...releases].sort((a, b) => a.t - b.t)) {
    for (let due = nextDeadline(tracker.state); due !== null && due <= line.t; due = nextDeadline(tracker.state)) {
      tracker.dispatch(due, 'time passed', { type: 'tick' });
    }
    // A recording holds no processes, so its agent is taken to be in the foreground throughout.
    tracker.arrived(line.t, agent);
    if (line.kind === 'hook') {
      const { event, env, payload, ctx, waitsMs } = line;
      tracker.hook(line.t, agent, { event, env, payload: ctx ? { ...payload, ctx } : payload, held: !!waitsMs });
    } else if (line.kind === 'release')
      tracker.dispatch(line.t, 'the hook returned', { type: 'requestClosed', scope: MAIN, key: HELD });
    else if (line.kind === 'osc') output(line.t, line.data);
    else if (line.kind === 'input') tracker.input(line.t, line.data);
    else checkpoints.push({ t: line.t, status: tracker.state.shown.status });
  }
  return { checkpoints, evidence: tracker.evidence, trace: tracker.trace };
}
