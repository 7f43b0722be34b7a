/** What differs between OpenCode and a fork of it. */
export interface Variant {
  /** The agent's kind. It is also its command and, in capitals, the prefix of its variables. */
  kind: string;
  /** Where Codemux's plugin goes, relative to the configuration folder. */
  pluginFile: string;
  /** Tells the user how long "Always allow" lasts. */
  alwaysLasts: string;
}

export const OPENCODE: Variant = {
  kind: 'opencode',
  pluginFile: 'plugins/codemux.js',
  alwaysLasts: 'until OpenCode is restarted',
};
