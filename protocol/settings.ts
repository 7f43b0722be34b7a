import * as z from 'zod';
import { MAX_CHAT_IDLE_MINUTES, MAX_PUSH_WAIT_SECONDS } from './limits';

export const SETTINGS_VERSION = 1;

function isPushAddress(text: string): boolean {
  try {
    const { protocol, username, password } = new URL(text);
    return /^https?:$/.test(protocol) && !username && !password;
  } catch {
    return text === '';
  }
}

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
  /** On a Mac keyboard, Option is the terminals' Meta key, and types no special characters. */
  option_as_meta: z.boolean(),
  /** Empty for the login shell. */
  shell: z.string().trim().max(1000),
  /** The editor's command, with any options. Empty to find one. */
  editor: z.string().trim().max(1000),
  /** The Chromium, Chrome or Edge that workspaces' browsers run. Empty to find one. */
  browser_path: z.string().trim().max(1000),
  /** Put the address of the workspace's browser in new panes' environment, for Playwright MCP and agent-browser. */
  browser_in_environment: z.boolean(),
  /** How Changes lays out a diff. A narrow window always has `unified`. */
  diff_layout: z.enum(['unified', 'split']),
  /** Ask before closing a pane in which something runs. */
  confirm_close: z.boolean(),
  /** Resume agents' sessions after a reboot without asking. */
  auto_resume: z.boolean(),
  /** An idle chat's agent is ended after this long, and resumes at the next prompt. 0 keeps it running. */
  chat_idle_minutes: z.number().min(0).max(MAX_CHAT_IDLE_MINUTES),
  /** Install Codemux's hooks in the agents' settings at start-up. */
  register_hooks: z.boolean(),
  /** Keep herdr's agents on the bus. */
  sync_herdr: z.boolean(),
  /** Let an agent answer a permission request, or press keys in a pane that waits for the user's answer. */
  agents_may_answer: z.boolean(),
  /** An ntfy topic's address, or a webhook's. Empty for no pushes. */
  push_url: z.string().trim().max(2000).refine(isPushAddress, 'give an http or https address, with no password in it'),
  push_format: z.enum(['ntfy', 'webhook']),
  /** A bearer token, or `user:password`. */
  push_token: z
    .string()
    .trim()
    .max(2000, { abort: true })
    .regex(/^([ -~]*|.*:.*)$/, 'a token holds only ASCII characters'),
  /** A push is sent once its condition has lasted this long, and the user has been away this long. */
  push_after_seconds: z.int().min(0).max(MAX_PUSH_WAIT_SECONDS),
  /** Let titles, questions and agents' final messages leave this machine. */
  push_contents: z.boolean(),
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
  option_as_meta: false,
  shell: '',
  editor: '',
  browser_path: '',
  browser_in_environment: false,
  diff_layout: 'unified',
  confirm_close: true,
  auto_resume: false,
  chat_idle_minutes: 10,
  register_hooks: true,
  sync_herdr: false,
  agents_may_answer: false,
  push_url: '',
  push_format: 'ntfy',
  push_token: '',
  push_after_seconds: 30,
  push_contents: false,
  keys: {},
};

/** The settings that a window gets. The push token is hidden, since a window may be on a paired device. */
export const shownSettings = (settings: Settings): Settings => ({
  ...settings,
  push_token: settings.push_token && '(hidden)',
});
