import '@xterm/xterm/css/xterm.css';
import { FitAddon } from '@xterm/addon-fit';
import { UnicodeGraphemesAddon } from '@xterm/addon-unicode-graphemes';
import { Terminal } from '@xterm/xterm';
import { limitCostOfOutput } from '../../../protocol/output-limits';
import { printPlainTextQuickly } from '../../../protocol/plain-printing';
import { ScrollbackLimit } from '../../../protocol/scrollback-limit';
import type { Settings } from '../../../protocol/settings';
import { EMULATOR_OPTIONS, type Scheme } from '../../../protocol/terminal';
import type { Machine } from '../machine/machine';
import { useScheme } from '../machine/scheme';
import type { Size } from '../navigation/visible-panes';
import { addVisiblePane } from '../navigation/visible-panes';
import { colorsOf, optionsFrom } from './appearance';
import { allowCopying } from './clipboard';
import { forwardInput } from './input';
import { enableLinks } from './links';
import { paste } from './paste';
import { swallowQueries } from './queries';
import { moveScrollbarOncePerWrite } from './scrollbar';
import { Stream } from './stream';
import styles from './Terminal.module.css';
import { drawWithWebgl, releaseWebgl, wantsWebgl } from './webgl';

/** Each new size rewraps the scrollback and makes the program redraw, so a drag resizes at most once in this time. */
const REFIT_MS = 50;
/** The largest size that the core accepts. */
const MAX_SIZE: Size = { cols: 1000, rows: 500 };

/** A pane's terminal, for as long as it is on screen. */
export class PaneTerminal {
  readonly element = document.createElement('div');
  readonly terminal: Terminal;
  private readonly limit: ScrollbackLimit;
  private readonly fit = new FitAddon();
  private readonly observer = new ResizeObserver(() => this.refitSoon());
  private readonly subscriptions: (() => void)[];
  private stream: Stream | undefined;
  private refitTimer: number | undefined;

  constructor(
    private readonly machine: Machine,
    private readonly paneId: string,
    container: HTMLElement,
  ) {
    const { settings } = machine.view;
    const terminal = new Terminal({
      ...EMULATOR_OPTIONS,
      ...optionsFrom(settings),
      ...colorsOf(useScheme.getState()),
      // The keeper (the process that holds the terminals) tells programs when the colour scheme changes, so xterm must
      // not do it too.
      vtExtensions: { ...EMULATOR_OPTIONS.vtExtensions, colorSchemeQuery: false },
      macOptionClickForcesSelection: true,
      showCursorImmediately: true,
    });
    this.terminal = terminal;
    this.limit = new ScrollbackLimit(terminal, settings.scrollback);
    this.element.className = `${styles.terminal}`;
    this.enter(container);

    terminal.loadAddon(new UnicodeGraphemesAddon());
    printPlainTextQuickly(terminal);
    limitCostOfOutput(terminal);
    terminal.loadAddon(this.fit);
    terminal.open(this.element);
    moveScrollbarOncePerWrite(terminal);
    swallowQueries(terminal);
    allowCopying(terminal);
    const links = enableLinks(machine, terminal, this.element, paneId);
    forwardInput(machine, terminal, this.element, paneId);

    this.configure(settings);
    this.subscriptions = [
      () => links.dispose(),
      machine.store.subscribe((view, old) => view.settings !== old.settings && this.configure(view.settings)),
      useScheme.subscribe((scheme) => this.recolor(scheme)),
      addVisiblePane({
        machine,
        paneId,
        focus: () => terminal.focus(),
        selectedText: () => terminal.getSelection(),
        selectAll: () => terminal.selectAll(),
        pasteClipboard: async () => paste(terminal, await navigator.clipboard.readText()),
        size: () => ({ cols: terminal.cols, rows: terminal.rows }),
      }),
    ];

    this.observer.observe(this.element);
    // Another window may have resized the pane, so this one restores its own size when it is used.
    window.addEventListener('focus', this.refitSoon);
    this.element.addEventListener('focusin', this.refitSoon);
    terminal.onKey(this.refitSoon);

    document.addEventListener('visibilitychange', this.followVisibility);
    this.followVisibility();
  }

  enter(container: HTMLElement): void {
    this.element.hidden = false;
    if (this.element.parentElement !== container) container.append(this.element);
  }

  /**
   * Call this while the element is still in the page. Removing the element fires no blur event, and the program may
   * have asked to be told when it loses the focus.
   */
  leave(): void {
    // Hide the element first, so that the browser does not lay out the rows that the blur redraws.
    this.element.hidden = true;
    this.terminal.blur();
    this.element.remove();
  }

  dispose(): void {
    window.removeEventListener('focus', this.refitSoon);
    document.removeEventListener('visibilitychange', this.followVisibility);
    for (const unsubscribe of this.subscriptions) unsubscribe();
    this.observer.disconnect();
    clearTimeout(this.refitTimer);
    this.stream?.close();
    releaseWebgl(this.terminal);
    this.terminal.dispose();
  }

  /**
   * Detaches the terminal while the page is hidden. A hidden page's timers are throttled, so it would acknowledge
   * output slowly and hold the program back.
   */
  private readonly followVisibility = (): void => {
    this.stream?.close();
    this.stream = document.hidden
      ? undefined
      : new Stream(this.machine, this.terminal, this.limit, this.paneId, this.fittingSize());
  };

  private configure(settings: Settings): void {
    this.terminal.options = optionsFrom(settings);
    this.limit.setLimit(settings.scrollback);
    if (wantsWebgl(settings.drawing)) drawWithWebgl(this.terminal);
    else releaseWebgl(this.terminal);
    this.refitSoon();
  }

  /** A new theme wipes the colours that the program set, and a new snapshot brings them back. */
  private recolor(scheme: Scheme): void {
    this.terminal.options = colorsOf(scheme);
    this.followVisibility();
  }

  private fittingSize(): Size {
    const { cols, rows } = this.fit.proposeDimensions() ?? this.terminal;
    return { cols: Math.min(cols, MAX_SIZE.cols), rows: Math.min(rows, MAX_SIZE.rows) };
  }

  private readonly refitSoon = (): void => {
    this.refitTimer ??= window.setTimeout(() => {
      this.refitTimer = undefined;
      this.stream?.resize(this.fittingSize());
    }, REFIT_MS);
  };
}
