import type { Variant } from '../opencode/variant';

export const KILO: Variant = {
  kind: 'kilo',
  pluginFile: 'plugin/codemux.js',
  alwaysLasts: "in every project, saved in Kilo's settings",
};
