// The protocol between the app and a keeper (JSON lines over a socket), and the files by which the app finds keepers.
//
// A keeper outlives upgrades, so the app must go on speaking every version that was ever released.
// Adding an optional field needs no new version; anything that an older keeper would get wrong does.
import path from 'node:path';
import type { ErrorCode } from '../../protocol/errors';
import type { Scheme, TerminalSnapshot } from '../../protocol/terminal';
import { type HomePaths, socketAddress } from '../system/home';
import type {
  Daemon,
  Excerpt,
  ExcerptStyle,
  Launch,
  Size,
  TerminalEvent,
  TerminalInfo,
  TerminalNotification,
} from './types';

/** Version 2 takes hooks, and sends them and the terminals' events as entries of a journal. */
export const PROTOCOL_VERSION = 2;

export interface Methods {
  /**
   * Without a scheme, the keeper keeps its current one. Titles that match the same `titlePatterns` mean the same, so the
   * journal need not keep each of them. With `announcesPrinting`, the keeper sends `Printed`.
   */
  configure(params: {
    scrollback: number;
    scheme?: Scheme;
    titlePatterns?: string[];
    announcesPrinting?: boolean;
  }): void;
  /** The app has applied these entries. The keeper answers their hooks and, without `keep`, forgets them. Version 2. */
  taken(params: { seqs: number[]; keep: boolean }): void;
  /** Without a size, the terminal keeps the one it last had. */
  start(params: { id: string; launch: Launch; size?: Size }): TerminalInfo;
  /** Saves its scrollback, and ends its processes. The keeper of 0.1.0 deletes the scrollback instead. */
  close(params: { id: string; spared?: Daemon[] }): void;
  /** Saves and forgets a terminal whose process has ended, so that another keeper can start it. */
  release(params: { id: string }): void;
  sync(params: { id: string }): TerminalInfo;
  /** Requests one `changed` event at the terminal's next output. The keeper of 0.1.0 lacks this method. */
  announceOutput(params: { id: string }): void;
  /** Only for a terminal that has `notifiedAt`. The keeper of 0.1.0 lacks both. */
  takeNotifications(params: { id: string }): TerminalNotification[];
  write(params: { id: string; data: string; binary?: boolean }): void;
  paste(params: { id: string; text: string }): void;
  press(params: { id: string; keys: string[] }): void;
  read(params: { id: string; lines: number; style?: ExcerptStyle }): Excerpt;
  /** The app chooses the viewer's number. Its viewers are removed when its connection closes. */
  attach(params: { id: string; viewer: number; size: Size }): void;
  resize(params: { id: string; viewer: number; size: Size }): void;
  ack(params: { id: string; viewer: number; chars: number }): void;
  detach(params: { id: string; viewer: number }): void;
  /** Saves every terminal and ends its processes. The keeper exits once the app disconnects. */
  end(params: Record<string, never>): void;
}

export type Method = keyof Methods;
export type Params<M extends Method> = Parameters<Methods[M]>[0];
export type Result<M extends Method> = ReturnType<Methods[M]>;

/** Only a request with a `call` number is answered. */
export interface KeeperRequest<M extends Method = Method> {
  call?: number;
  method: M;
  params: Params<M>;
}

type Unrecorded<Event> = Event extends unknown ? Omit<Event, 'recorded'> : never;
type EventOf<Type extends TerminalEvent['type']> = Unrecorded<Extract<TerminalEvent, { type: Type }>>;

/** Version 1 sends all of these as they are. Version 2 sends only `trouble` in that way. */
export type KeeperEvent = EventOf<'changed' | 'reported' | 'trouble'>;

export type JournalEvent = EventOf<'changed' | 'reported' | 'hook' | 'missed'>;

export interface JournalEntry {
  type: 'entry';
  seq: number;
  /** Unix milliseconds. */
  at: number;
  event: JournalEvent;
}

/** The first line of every connection. The entries that the journal holds follow it. */
export interface Hello {
  type: 'hello';
  terminals: TerminalInfo[];
  journal?: { id: string; lastSeq: number };
}

/** Some terminal has had output. Sent at most once a second, and never kept for later. */
interface Printed {
  type: 'printed';
}

export type ViewerMessage =
  { type: 'snapshot'; viewer: number; screen: TerminalSnapshot } | { type: 'output'; viewer: number; data: string };

/** The answer to a request, from either kind of keeper. */
export type Reply =
  | { type: 'result'; call: number; result: unknown }
  | { type: 'failure'; call: number; code: ErrorCode; message: string };

/** What a keeper sends without being asked. */
export type Announcement = Hello | JournalEntry | KeeperEvent | Printed | ViewerMessage;

export type KeeperMessage = Announcement | Reply;

/** The name of a keeper's script, marker and log. Chats have a keeper of their own, with another protocol. */
export type KeeperKind = 'keeper' | 'chat-keeper';

export interface KeeperIdentity {
  kind: KeeperKind;
  protocol: number;
  /** A hash of the keeper's bundle. */
  build: string;
  pid: number;
}

/** A keeper's marker file is empty, with its identity in the name, so that it can be created on a full disk. */
export function keeperFiles(paths: HomePaths, { kind, protocol, build, pid }: KeeperIdentity) {
  const name = `${kind}-${protocol}-${build}-${pid}`;
  const hookAddress = path.join(paths.hooks, 'keepers', String(pid));
  return { marker: path.join(paths.run, name), socket: socketAddress(paths.run, name), hookAddress };
}

export function parseMarkerName(name: string): KeeperIdentity | null {
  const [, chat, protocol, build, pid] = name.match(/^(chat-)?keeper-(\d+)-([0-9a-f]+)-(\d+)$/) ?? [];
  return build ? { kind: chat ? 'chat-keeper' : 'keeper', protocol: Number(protocol), build, pid: Number(pid) } : null;
}
