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

export const PROTOCOL_VERSION = 1;

interface Methods {
  /** Without a scheme, the keeper keeps its current one. */
  configure(params: { scrollback: number; scheme?: Scheme }): void;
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

export type KeeperEvent = Exclude<TerminalEvent, { type: 'lost' }>;

export type ViewerMessage =
  { type: 'snapshot'; viewer: number; screen: TerminalSnapshot } | { type: 'output'; viewer: number; data: string };

export type KeeperMessage =
  /** The first line of every connection. */
  | { type: 'hello'; terminals: TerminalInfo[] }
  | { type: 'result'; call: number; result: unknown }
  | { type: 'failure'; call: number; code: ErrorCode; message: string }
  | KeeperEvent
  | ViewerMessage;

export interface KeeperIdentity {
  protocol: number;
  /** A hash of the keeper's bundle. */
  build: string;
  pid: number;
}

/** A keeper's marker file is empty, with its identity in the name, so that it can be created on a full disk. */
export function keeperFiles(paths: HomePaths, { protocol, build, pid }: KeeperIdentity) {
  const name = `keeper-${protocol}-${build}-${pid}`;
  return { marker: path.join(paths.run, name), socket: socketAddress(paths.run, name) };
}

export function parseMarkerName(name: string): KeeperIdentity | null {
  const [, protocol, build, pid] = name.match(/^keeper-(\d+)-([0-9a-f]+)-(\d+)$/) ?? [];
  return build ? { protocol: Number(protocol), build, pid: Number(pid) } : null;
}
