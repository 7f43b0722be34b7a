import { z } from 'zod';

export const SETTINGS_VERSION = 1;

export const settingsSchema = z.object({
  theme: z.enum(['system', 'dark', 'light']),
  /** Desktop notifications, or under `serve` the browser's. */
  notifications: z.boolean(),
  /** A chime with each alert. */
  sound: z.boolean(),
  /** Empty for the bundled JetBrains Mono. */
  font_family: z.string().trim().max(200),
  font_size: z.number().min(6).max(48),
  scrollback: z.int().min(0).max(200_000),
  /** How terminals are drawn. `auto` takes WebGL where a GPU backs it. */
  drawing: z.enum(['auto', 'webgl', 'dom']),
  /** Empty for the login shell. */
  shell: z.string().trim().max(1000),
  /** Ask before closing a pane in which something runs. */
  confirm_close: z.boolean(),
  /** Resume agents' sessions after a reboot without asking. */
  auto_resume: z.boolean(),
  /** Register with agents at start-up. */
  register_hooks: z.boolean(),
  /** Keep herdr's agents on the bus. */
  sync_herdr: z.boolean(),
  /** Let an agent answer a permission, or press keys in a pane that waits for the user's answer. */
  agents_may_answer: z.boolean(),
  /** Command id to shortcut, such as `Ctrl+Shift+T`; an empty one unbinds the command. */
  keys: z.record(z.string(), z.string().max(60)),
});
export type Settings = z.infer<typeof settingsSchema>;

export const DEFAULT_SETTINGS: Settings = {
  theme: 'system',
  notifications: true,
  sound: false,
  font_family: '',
  font_size: 13,
  scrollback: 10_000,
  drawing: 'auto',
  shell: '',
  confirm_close: true,
  auto_resume: false,
  register_hooks: true,
  sync_herdr: false,
  agents_may_answer: false,
  keys: {},
};
