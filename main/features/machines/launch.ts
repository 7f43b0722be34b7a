// How `codemux connect` and the desktop app that it starts communicate.

/** The argument that makes the app a window on another machine. Its value is a `Destination`, as JSON. */
export const CONNECT_ARGUMENT = '--connect=';
/** The prefixes of the lines on the app's stderr that are for the user. Other lines are Chromium's logging. */
export const REPORTS = 'codemux says: ';
export const FAILED = 'codemux: ';
