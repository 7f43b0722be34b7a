// Short messages that say what has just happened, and offer one action, such as Undo.
import { create } from 'zustand';

const MAX_TOASTS = 3;

export interface Toast {
  id: number;
  text: string;
  action: { label: string; run(): void };
}

export const useToasts = create<Toast[]>(() => []);

let lastId = 0;

/** Returns the toast's id, for `dismissToast`. */
export function showToast(text: string, action: Toast['action']): number {
  const id = ++lastId;
  useToasts.setState((toasts) => [...toasts, { id, text, action }].slice(-MAX_TOASTS), true);
  return id;
}

export const offerUndo = (text: string, undo: () => void): number => showToast(text, { label: 'Undo', run: undo });

export function dismissToast(id: number): void {
  useToasts.setState((toasts) => toasts.filter((toast) => toast.id !== id), true);
}
