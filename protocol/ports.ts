// The ports that a workspace's processes listen on.
import * as z from 'zod';
import { id, returning } from './method-parts';

export interface Port {
  port: number;
  pid: number;
  /** The process's command line. */
  command: string;
}

/** Each workspace's ports, lowest first. A workspace that has none is left out. */
export type PortsByWorkspace = Record<string, Port[]>;

export interface PortAddress {
  /** Reaches the server from the machine that Codemux runs on. */
  url: string;
  /** The server also listens on that machine's network addresses. */
  on_network: boolean;
}

export const portMethods = {
  /**
   * The current address of a workspace's server. With `redirect`, `url` works once, and only on this machine. So a
   * browser behind an ssh tunnel is never sent to an unrelated server on its own computer.
   */
  'port.address': returning<PortAddress>()({
    workspace_id: id,
    port: z.int().min(1).max(65_535),
    redirect: z.boolean().optional(),
  }),
};
