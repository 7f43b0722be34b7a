import '@fontsource-variable/jetbrains-mono';
import '@fontsource-variable/jetbrains-mono/wght-italic.css';
import './symbols.css';
import type { ITerminalOptions, ITheme } from '@xterm/xterm';
import { create } from 'zustand';
import type { Settings } from '../../../protocol/settings';
import { PALETTES, type Scheme } from '../../../protocol/terminal';

const BUNDLED_FONT = 'JetBrains Mono Variable';
const SYMBOLS_FONT = 'Terminal Symbols';

const ANSI_NAMES = [
  ...['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'],
  ...['brightBlack', 'brightRed', 'brightGreen', 'brightYellow'],
  ...['brightBlue', 'brightMagenta', 'brightCyan', 'brightWhite'],
];

function themeOf(scheme: Scheme): ITheme {
  const { ansi, foreground, background, cursor } = PALETTES[scheme];
  return {
    foreground,
    background,
    cursor,
    cursorAccent: background,
    selectionBackground: '#7aa7ff55',
    selectionInactiveBackground: '#7aa7ff30',
    scrollbarSliderBackground: `${foreground}20`,
    scrollbarSliderHoverBackground: `${foreground}38`,
    scrollbarSliderActiveBackground: `${foreground}48`,
    ...Object.fromEntries(ANSI_NAMES.map((name, index) => [name, ansi[index]])),
  };
}

/** Many programs assume a dark background, and their pale text would vanish on a light one. */
export const colorsOf = (scheme: Scheme): ITerminalOptions => ({
  theme: themeOf(scheme),
  minimumContrastRatio: scheme === 'light' ? 4.5 : 1,
});

const matchColors = (match: string, active: string, border: string) => ({
  matchBackground: match,
  matchOverviewRuler: match,
  activeMatchBackground: active,
  activeMatchBorder: border,
  activeMatchColorOverviewRuler: border,
});

export const MATCH_COLORS = {
  dark: matchColors('#4a3c1c', '#8a6116', '#f5b73d'),
  light: matchColors('#fdf0c2', '#fbd264', '#a36500'),
};

/** Whether the terminal's font has loaded. A terminal waits for it, because it measures its cells only once. */
export const useHasFont = create(() => false);

/** Loads the font for every alphabet, because WebGL would keep a glyph that it first drew in a fallback font. */
export async function loadTerminalFont(): Promise<void> {
  const faces = [...document.fonts].filter(
    ({ family }) => family.includes(BUNDLED_FONT) || family.includes(SYMBOLS_FONT),
  );
  await Promise.allSettled(faces.map((face) => face.load()));
  useHasFont.setState(true);
}

/** The names in the setting. xterm writes them into a style sheet, so each is reduced to plain characters. */
const namesIn = (families: string): string[] =>
  families
    .split(',')
    .map((name) =>
      name
        .normalize('NFKC')
        .replace(/[^\p{L}\p{N} ._+-]/gu, '')
        .trim(),
    )
    .filter(Boolean);

const cssName = (name: string): string => (name === 'monospace' ? name : `"${name}"`);

const fontStack = (families: string): string =>
  [...namesIn(families), BUNDLED_FONT, SYMBOLS_FONT, 'monospace'].map(cssName).join(', ');

/** Why the setting does not give a terminal the font that it names. This depends on the computer that shows the window. */
export function fontProblem(families: string): string | null {
  const context = families ? new OffscreenCanvas(1, 1).getContext('2d') : null;
  if (!context) return null;
  const widthOf = (text: string, font: string) => {
    context.font = `100px ${font}`;
    return context.measureText(text).width;
  };
  // No API lists the fonts without asking the user. One that is missing leaves the text to whichever font follows it.
  const isInstalled = (name: string) =>
    widthOf('iW', `${cssName(name)}, monospace`) === widthOf('iW', `${cssName(name)}, serif`);
  const used = namesIn(families).find((name) => /^JetBrains Mono$/i.test(name) || isInstalled(name));
  if (!used) return `“${families}” is not installed on this computer, so terminals use JetBrains Mono.`;
  const font = fontStack(used);
  return widthOf('i', font) === widthOf('W', font)
    ? null
    : `“${used}” is not monospaced, so terminals will look uneven.`;
}

export const optionsFrom = (settings: Settings): ITerminalOptions => ({
  fontFamily: fontStack(settings.font_family),
  fontSize: settings.font_size,
  macOptionIsMeta: settings.option_as_meta,
});
