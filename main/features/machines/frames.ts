// The format of what travels through ssh. Each connection to the remote control socket is a numbered channel, so one
// login serves
// every window, and outlasts a restart of the remote app. A frame is one line: the number, then a line of that socket.

/** The relay's first line. Whatever comes before it is output of a login script. */
export const READY_LINE = 'codemux relay 1';

export interface Frame {
  channel: number;
  /**
   * A line of the channel's socket, or null to close the channel. The next line sent on a closed channel reopens it.
   */
  line: string | null;
}

export const writeFrame = ({ channel, line }: Frame): string =>
  line === null ? `${channel}\n` : `${channel} ${line}\n`;

export function readFrame(text: string): Frame | null {
  const [, channel, line = null] = /^(\d{1,9})(?: (.*))?$/s.exec(text) ?? [];
  return channel ? { channel: Number(channel), line } : null;
}
