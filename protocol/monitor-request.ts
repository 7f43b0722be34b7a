// An agent's sandbox may forbid every socket. There `codemux monitor` prints its request instead,
// and the agent's own hook brings the command's output to the app.
import { asDetail } from './text';

export interface MonitorRequest {
  action: 'start' | 'stop';
  caller: string;
  /** Unix milliseconds, so that printing an old log does not repeat the request. */
  at: number;
  reason: string;
}

export const formatMonitorRequest = ({ action, caller, at, reason }: MonitorRequest): string =>
  `codemux-monitor ${action} ${caller} ${at} ${asDetail(reason)}`.trimEnd();

export const monitorRequestsIn = (output: string): MonitorRequest[] =>
  [...output.matchAll(/^codemux-monitor (start|stop) ([\w@-]+) (\d+) ?(.*)$/gm)].map(
    ([, action, caller, at, reason]) => ({
      action: action === 'start' ? 'start' : 'stop',
      caller: caller ?? '',
      at: Number(at),
      reason: reason ?? '',
    }),
  );
