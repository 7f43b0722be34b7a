// The interface by which an agent's module reads the transcripts that the agent keeps. `main/agents/history.ts` runs it.
import { type Payload, textAt, valuesAt } from './payload';

type Variables = Record<string, string>;

export interface Message {
  /** A later message with the same id replaces this one, in its place. */
  id: string;
  role: 'user' | 'assistant' | 'tool';
  /** For a tool call, its command, path or pattern. */
  text: string;
  /** Unix milliseconds. NaN if the transcript does not say, and then the time of the message before it is used. */
  at: number;
  /** The name of the tool. */
  tool?: string;
}

/** A file of JSON lines that the agent appends to. Only its new lines are read. */
export interface HistoryLog {
  /** Only lines that match are parsed, since most of a log's bytes are the output of tools. */
  marker: RegExp;
  /** Leave out subagents, and text that the agent has added to the conversation by itself. */
  messagesIn(line: Payload, earlier: ReadonlyMap<string, Message>): Message[];
  /** The permission mode that this line records, by its id in a chat. Null for one that a resumed session keeps anyway. */
  modeIn?(line: Payload): string | null | undefined;
}

/** A file that the agent rewrites, or a database. The session is read whole after each change. */
interface HistoryDocument {
  read(file: string, session: string, env: Variables): Promise<Message[]>;
  /** It holds other sessions too, so a change to it says nothing about this one. */
  isShared?: boolean;
}

export type HistoryFormat = HistoryLog | HistoryDocument;

/** How the agent was started. */
export interface HistoryLaunch {
  env: Variables;
  argv: string[];
  cwd: string;
}

export type HistorySource = HistoryFormat & {
  /** The transcript of a session whose hooks name none: its path, or a folder to search. Null if there can be none. */
  locate(session: string, launch: HistoryLaunch): string | { below: string; endsWith: string } | null;
};

const SUBJECT_FIELDS = ['command', 'commands.*', 'cmd', 'file_path', 'filePath', 'path', 'pattern', 'url', 'query'];

/** The objects in the list at this path. */
export const objectsAt = (payload: Payload, path: string): Payload[] =>
  valuesAt(payload, `${path}.*`).filter((value): value is Payload => typeof value === 'object' && value !== null);

/** Joins the strings among these values. */
export const paragraphs = (values: unknown[]): string =>
  values.filter((value) => typeof value === 'string' && value.trim()).join('\n\n');

/** The text of a message's content, which is either a string or a list of blocks. */
export const contentAt = (payload: Payload, path: string): string =>
  paragraphs([...valuesAt(payload, path), ...valuesAt(payload, `${path}.*.text`)]);

export const timeOf = ({ timestamp }: Payload): number => Date.parse(String(timestamp));

export function toolCall(id: unknown, tool: unknown, input: unknown, at: number): Message {
  const text = textAt({ input }, ...[...SUBJECT_FIELDS, 'description'].map((field) => `input.${field}`)) ?? '';
  return { id: `tool ${id}`, role: 'tool', tool: String(tool), text, at };
}
