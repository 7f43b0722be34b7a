// How `codemux connect` and the desktop app that it starts speak to each other.

/** The argument that makes the app a window on another machine. Its value is a `Destination`, as JSON. */
export const CONNECT_ARGUMENT = '--connect=';
/** These begin the lines of the app's standard error that are for the user. The rest is Chromium's chatter. */
export const REPORTS = 'codemux says: ';
export const FAILED = 'codemux: ';
