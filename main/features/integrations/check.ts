// One line of `codemux doctor`. A note is worth knowing, but only a fault fails the command.
import type { Fault } from '../../../protocol/integrations';

export interface Finding {
  level: 'ok' | 'note' | 'fault';
  detail: string;
  remedy: string | null;
}

export interface Check extends Finding {
  name: string;
}

export const ok = (detail: string): Finding => ({ level: 'ok', detail, remedy: null });
export const note = (detail: string, remedy: string | null = null): Finding => ({ level: 'note', detail, remedy });
export const fault = ({ cause, remedy }: Fault): Finding => ({ level: 'fault', detail: cause, remedy });
