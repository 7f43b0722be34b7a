const MIB = 1024 * 1024;

/** A request that exceeds one of these limits is refused. */
export const MAX_HOOK_BYTES = 8 * MIB;
export const MAX_LINE_BYTES = MIB;
export const MAX_SEND_BYTES = MIB;
export const SEND_TOO_LONG = 'the text is longer than 1 MiB, which is the limit; put it in a file and send its path';
export const MAX_JSON_DEPTH = 64;
export const MAX_PANES = 500;
/** Each side of a page in the browser, in CSS pixels. */
export const MAX_VIEWPORT_PX = 8192;
/** The agents that one task can be given to. */
export const MAX_ATTEMPTS = 12;
/** A task's prompt is one argument of its agent's command, and Linux takes 128 KiB for an argument. */
export const MAX_TASK_PROMPT_BYTES = 120 * 1024;
export const TASK_PROMPT_TOO_LONG =
  'the prompt is longer than 120 KiB, which is the limit for a task; put the text in a file and name its path in the prompt';

/** Text that exceeds one of these limits is truncated, and the cut is marked. */
export const MAX_READ_LINES = 10_000;
export const MAX_TITLE_CHARS = 120;
export const MAX_DETAIL_CHARS = 2000;

/**
 * A window that shows a terminal acknowledges the output that it has parsed in steps of this many characters. The
 * keeper (the process that holds the terminals) pauses a program until its unacknowledged output falls below a
 * low-water mark. That mark must be at least one step, or the program could stay paused for an acknowledgement that
 * never comes.
 */
export const ACK_STEP_CHARS = 16 * 1024;
export const MAX_BUS_ENTRIES = 5000;
export const MAX_ANSWER_CHARS = 10_000;
export const DEFAULT_ASK_TIMEOUT_MS = 10 * 60_000;
export const MAX_PUSH_WAIT_SECONDS = 3600;

export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'] as const;
export const MAX_IMAGE_BYTES = 5 * MIB;
export const MAX_FILE_QUERY_CHARS = 200;
export const MAX_IMAGES = 10;
/** The files that a page is given at once. */
export const MAX_UPLOAD_BYTES = 50 * MIB;
export const UPLOAD_TOO_LARGE = 'the files are larger than 50 MiB, which is the limit';
/** The size of one part of an upload, in base64. It keeps the part's line within the socket's limit. */
export const UPLOAD_PART_CHARS = 512 * 1024;

/** How many readings of the text under the pointer are tried as the path of a file. */
export const MAX_LINK_CANDIDATES = 100;

export const MAX_CHAT_IDLE_MINUTES = 24 * 60;
