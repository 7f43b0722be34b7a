// The body of a browser pane: page tabs, toolbar, page and console.
import { ArrowLeft, ArrowRight, ExternalLink, Plus, RotateCw, SquareChevronRight, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Params } from '../../../protocol/methods';
import type { BrowserPaneView } from '../../../protocol/view';
import { Button, IconButton } from '../../ui/Button';
import { blocksPaneFocus, useUi } from '../../ui/state';
import { CommandButton } from '../commands/CommandButton';
import { idAfter } from '../commands/targets';
import { useMachine } from '../machine/context';
import { addVisiblePane, focusActivePane, sizeInCells } from '../navigation/visible-panes';
import { AddressBar } from './AddressBar';
import styles from './Browser.module.css';
import { Console } from './Console';
import { type Control, panesOnScreen } from './controls';
import { openPageOutside } from './open-outside';
import { PageFind } from './PageFind';
import { PageInput } from './PageInput';
import { PageTabs } from './PageTabs';
import { PageView, type PageViewProps } from './PageView';
import { editingKeys } from './page-input';
import type { RemotePage } from './remote-page';
import { currentTab, hostOf, isBlank, toggleConsole, useBrowser, useIsConsoleOpen } from './state';
import { ViewportMenu } from './ViewportMenu';

export interface BrowserProps extends Pick<PageViewProps, 'overlay'> {
  pane: BrowserPaneView;
  active: boolean;
  /** More buttons for the toolbar. */
  tools?(hasPage: boolean): ReactNode;
  /** Floats over the page. */
  children?: ReactNode;
}

/** What gets the keyboard in the page's area: the first of these that is there. */
const KEYBOARD_TARGETS = [
  '[role="alertdialog"] :is(input, [type="submit"])',
  ':focus:not([data-page-keys])',
  '[data-page-overlay] [tabindex="0"]',
  '[data-page-keys]',
];

export function Browser({ pane, active, tools, overlay, children }: BrowserProps) {
  const machine = useMachine();
  const { id: paneId, workspace_id } = pane;
  const state = useBrowser(workspace_id);
  const tab = currentTab(state);
  const hasPage = !!tab && hostOf(tab.url) !== '';
  const stage = useRef<HTMLDivElement>(null);
  const address = useRef<HTMLInputElement>(null);
  const [page, setPage] = useState<RemotePage | null>(null);
  const [isChoosingSize, setChoosingSize] = useState(false);
  const isConsoleOpen = useIsConsoleOpen(workspace_id);
  const finding = useUi((ui) => ui.finding === machine.scoped(paneId));
  const wantsFocus = useUi((ui) => active && !blocksPaneFocus(ui));

  const go = (to: Params<'browser_view.go'>['to']) => machine.act('browser_view.go', { workspace_id, to });
  const controls: Record<Control, () => void> = {
    'browser.address': () => address.current?.select(),
    'browser.back': () => tab?.can_go_back && go('back'),
    'browser.forward': () => tab?.can_go_forward && go('forward'),
    'browser.reload': () => tab && go('reload'),
    'browser.new_tab': () => machine.act('browser_view.new_tab', { workspace_id }),
    'browser.close_tab': () => tab && machine.act('browser_view.close_tab', { workspace_id, tab_id: tab.id }),
    'browser.next_tab': () => {
      const tab_id = tab && idAfter(state?.tabs ?? [], tab.id, 1);
      if (tab_id) machine.act('browser_view.select_tab', { workspace_id, tab_id });
    },
    'browser.viewport': () => setChoosingSize(true),
    'browser.console': () => toggleConsole(machine, workspace_id),
    'browser.open_outside': () => hasPage && openPageOutside(machine, workspace_id, tab.url),
  };
  const work = useEffectEvent((control: Control) => controls[control]());
  useEffect(() => {
    const panes = panesOnScreen(machine);
    panes.set(paneId, work);
    return () => void panes.delete(paneId);
  }, [machine, paneId]);

  const focus = useEffectEvent(() => {
    const found = KEYBOARD_TARGETS.map((selector) => stage.current?.querySelector<HTMLElement>(selector)).find(Boolean);
    const isEmpty = state && isBlank(tab) && !tab?.loading && !tab?.dialog;
    (isEmpty ? address.current : found)?.focus({ preventScroll: true });
  });
  useEffect(() => {
    const press = (letter: 'A' | 'C') => {
      for (const key of page ? editingKeys(letter, page.macs) : []) page?.send(key);
    };
    return addVisiblePane({
      ...{ machine, paneId, focus },
      selectedText: () => undefined,
      copy: () => press('C'),
      selectAll: () => press('A'),
      pasteClipboard: async () => page?.paste(await navigator.clipboard.readText(), []),
      size: () => sizeInCells(stage.current),
    });
  }, [machine, paneId, page]);

  useEffect(() => {
    if (wantsFocus) focusActivePane();
  }, [wantsFocus]);
  // A dialog, the find bar or a comment form leaves the focus on the document's body when it closes.
  useEffect(() => {
    if (!wantsFocus || !stage.current) return;
    const changes = new MutationObserver(() => document.activeElement === document.body && focusActivePane());
    changes.observe(stage.current, { childList: true, subtree: true });
    return () => changes.disconnect();
  }, [wantsFocus]);
  // The page comes and goes without the user, and must not take the keyboard from a field that they are typing in.
  const place = [!!state, !!page, tab?.id, isBlank(tab)].join();
  useEffect(() => {
    const field = document.activeElement;
    const isFree = field === document.body || (field === address.current && !address.current?.dataset.edited);
    if (active && (isFree || field?.matches('[data-page-keys]'))) focusActivePane();
  }, [place]);

  function reloadOnF5(event: KeyboardEvent): void {
    if (event.key !== 'F5') return;
    event.preventDefault();
    controls['browser.reload']();
  }

  const errors = tab?.error_count ?? 0;
  const button = (command: Control) => ({ command, onClick: controls[command] });
  return (
    <div className={styles.browser} data-browser onKeyDownCapture={reloadOnF5}>
      {state && state.tabs.length > 1 && <PageTabs workspaceId={workspace_id} state={state} />}
      <div className={styles.toolbar} data-loading={tab?.loading}>
        <CommandButton icon={ArrowLeft} label="Back" disabled={!tab?.can_go_back} {...button('browser.back')} />
        <CommandButton
          icon={ArrowRight}
          label="Forward"
          disabled={!tab?.can_go_forward}
          {...button('browser.forward')}
        />
        {tab?.loading ? (
          <IconButton icon={X} label="Stop loading" onClick={() => go('stop')} />
        ) : (
          <CommandButton icon={RotateCw} label="Reload" disabled={!tab} {...button('browser.reload')} />
        )}
        <AddressBar ref={address} workspaceId={workspace_id} url={isBlank(tab) ? '' : (tab?.url ?? '')} />
        {tools?.(hasPage)}
        <ViewportMenu
          workspaceId={workspace_id}
          viewport={state?.viewport ?? null}
          open={isChoosingSize}
          onOpenChange={setChoosingSize}
        />
        <Button
          variant="quiet"
          className={styles.tool}
          aria-label={errors ? `Console, ${errors} ${errors === 1 ? 'error' : 'errors'}` : 'Console'}
          title="Console"
          aria-pressed={isConsoleOpen}
          onClick={controls['browser.console']}
        >
          <SquareChevronRight /> {errors > 0 && <span className={styles.errors}>{errors > 999 ? '999+' : errors}</span>}
        </Button>
        <CommandButton icon={Plus} label="New page tab" {...button('browser.new_tab')} />
        <CommandButton
          icon={ExternalLink}
          label="Open in my browser"
          disabled={!hasPage}
          {...button('browser.open_outside')}
        />
      </div>
      <div ref={stage} className={styles.stage}>
        <PageView
          workspaceId={workspace_id}
          overlay={overlay}
          input={(remote, viewport) => <PageInput ref={setPage} page={remote} viewport={viewport} />}
        />
        {children}
        {finding && <PageFind paneId={paneId} workspaceId={workspace_id} />}
      </div>
      {isConsoleOpen && <Console workspaceId={workspace_id} tabId={tab?.id} onClose={controls['browser.console']} />}
    </div>
  );
}
