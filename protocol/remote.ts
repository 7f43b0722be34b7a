// Phones and other browsers: how they are paired, and what the phone's page draws.
import * as z from 'zod';
import { action, callerAndAgent, id, returning } from './method-parts';
import type { Question } from './questions';
import type { PaneStatus } from './status';

export const ACCESSES = ['answer', 'full'] as const;
export type Access = (typeof ACCESSES)[number];

export interface Device {
  id: string;
  name: string;
  access: Access;
  /** Unix milliseconds. */
  paired_at: number;
  last_seen_at: number;
  connected: boolean;
}

export interface RemoteState {
  on: boolean;
  /** The IP address and the port that are listened on. */
  bind: string;
  port: number;
  /** The address that the user named, at which a proxy or a forward offers that port. */
  public_url: string | null;
  /** The address that a device opens. */
  url: string;
  /** The page and pairing cross a network as plain HTTP. */
  insecure: boolean;
  /** Why the server is not listening, although remote access is on. */
  problem: string | null;
  /** The pairing code that has not been used. There is at most one. */
  unused_code: Pick<Pairing, 'access' | 'expires_at'> | null;
  devices: Device[];
}

export interface Pairing {
  code: string;
  /** The page's address with the code. */
  url: string;
  access: Access;
  /** Unix milliseconds. */
  expires_at: number;
}

/** A pane with an agent or a status, or an agent in another terminal. */
export interface PhoneAgent {
  /** The pane's id, or the bus key. */
  id: string;
  pane_id: string | null;
  project: string;
  title: string;
  agent: string | null;
  detail: string | null;
  status: Pick<PaneStatus, 'status'> & Partial<Pick<PaneStatus, 'since' | 'reason' | 'unseen' | 'unheard'>>;
}

export interface PhoneView {
  /** Most urgent first. */
  agents: PhoneAgent[];
  questions: Question[];
}

const HOUR_MS = 3_600_000;

/**
 * A change to the server's address. A field that is left out keeps its value, except that `url` and `bind` are replaced
 * together.
 */
const addressSchema = z.object({
  url: z.string().max(2000).nullable().optional(),
  bind: id.optional(),
  port: z.int().min(1).max(65_535).optional(),
  insecure_http: z.boolean().optional(),
});
export type AddressChange = z.infer<typeof addressSchema>;

export const remoteMethods = {
  /** From then on this connection gets the `remote` event. */
  'remote.get': returning<RemoteState>()({}),
  /** Starts listening for devices, now and after each restart. Plain HTTP beyond loopback needs `insecure_http`. */
  'remote.on': returning<RemoteState>()({ ...addressSchema.shape, ...callerAndAgent }),
  /** Cuts every device off. They stay paired. */
  'remote.off': returning<RemoteState>()({}),
  /** Does what `remote.on` does, and gives a code that pairs one device. The code before it stops working. */
  'remote.pair': returning<Pairing>()({
    ...addressSchema.shape,
    access: z.enum(ACCESSES).default('answer'),
    name: id.optional(),
    ttl_ms: z.number().min(0).max(HOUR_MS, 'a code lasts an hour at most').optional(),
    ...callerAndAgent,
  }),
  /** Unpairs a device, given by its id or its name, or `all` devices. Also cancels any unused pairing code. */
  'remote.revoke': returning<Device[]>()({ device: id.optional(), all: z.boolean().optional() }),

  /** Gives what the phone's page draws, and from then on sends `phone.agents`, `question` and `question.closed`. */
  'phone.attach': returning<PhoneView>()({}),
  /** The agent's last lines, tidied, without what its terminal showed before it started. */
  'phone.tail': returning<{ text: string }>()({ pane_id: id }),
  /** The agent's last reply, whole. Null if it has none, or if its transcript cannot be read. */
  'phone.reply': returning<{ text: string | null }>()({ pane_id: id }),
  /** Checks that the connection is still alive. */
  'phone.ping': action({}),
  /** Interrupts a chat, or presses the interrupt key of a terminal's agent, which must be working. */
  'phone.interrupt': action({ pane_id: id }),
};
