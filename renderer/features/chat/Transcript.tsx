// A chat's items. Only those near the screen are drawn.
import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown } from 'lucide-react';
import {
  type ReactNode,
  type RefObject,
  useCallback,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import { useStore } from 'zustand';
import { Button } from '../../ui/Button';
import { useUi } from '../../ui/state';
import { keepRendered } from '../../ui/virtual-range';
import { useTurns } from '../changes/useTurns';
import { useMachine } from '../machine/context';
import { Find, type Found } from './Find';
import { Item } from './Item';
import type { ChatModel } from './model';
import styles from './Transcript.module.css';
import { TurnEnd } from './TurnEnd';
import { turnEnds } from './turn-ends';
import { useFileLinks } from './useFileLinks';
import { afterLayout, useFollowing } from './useFollowing';
import { useHighlights } from './useHighlights';
import { useKeptRows } from './useKeptRows';
import { waitingCalls } from './waiting-calls';

const USUAL_ROW_HEIGHT = 56;
/** A match within this many pixels of an edge is scrolled to the middle, because the find bar covers the top. */
const EDGE = 56;

interface Props {
  /** The element that scrolls. */
  ref: RefObject<HTMLElement | null>;
  chat: ChatModel;
  workspaceId: string;
  /** Content to show below the last item. */
  children: ReactNode;
}

export function Transcript({ ref: scroller, chat, workspaceId, children }: Props) {
  const machine = useMachine();
  const { items, opened, state } = useStore(chat.store);
  const finding = useUi((ui) => ui.finding === machine.scoped(chat.paneId));
  const [found, setFound] = useState<Found | null>(null);
  const [place] = useState(chat.place);
  const list = useRef<HTMLDivElement>(null);
  const kept = useKeptRows(list);
  const rows = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => USUAL_ROW_HEIGHT,
    overscan: 6,
    paddingStart: 20,
    initialOffset: place?.offset ?? items.length * USUAL_ROW_HEIGHT,
    initialMeasurementsCache: place?.sizes,
    rangeExtractor: keepRendered(...kept, found?.index ?? -1),
  });
  useFileLinks(scroller, chat.paneId);
  const follower = useFollowing(scroller, !place);
  // The row of the current match is scrolled into view at its expanded size, before that size is measured.
  rows.shouldAdjustScrollPositionOnItemSizeChange = ({ index, end }) =>
    !follower.following && index !== found?.index && end <= (rows.scrollOffset ?? 0);

  useLayoutEffect(
    () => () => {
      chat.place = follower.following ? null : { offset: rows.scrollOffset ?? 0, sizes: rows.takeSnapshot() };
    },
    [chat, follower, rows],
  );

  // Scrolls to the end when the user sends a message.
  useEffect(() => chat.draft.onSubmit(follower.follow), [chat, follower]);

  const setOpen = useCallback(
    (id: string, open: boolean) => {
      follower.hold();
      chat.setOpen(id, open);
    },
    [chat, follower],
  );

  const currentMatch = useHighlights(list, found);
  const bringIntoView = useEffectEvent(() => {
    const target = currentMatch() ?? list.current?.querySelector(`[data-index="${found?.index}"]`);
    const [box, view] = [target?.getBoundingClientRect(), scroller.current?.getBoundingClientRect()];
    if (!box || !view || (box.top > view.top + EDGE && box.top < view.bottom - EDGE)) return;
    scroller.current?.scrollBy(0, box.top - view.top - view.height / 2);
  });
  useEffect(() => {
    if (!found) return;
    follower.hold();
    bringIntoView();
    // Scrolls again once the rows around the match have been measured.
    afterLayout(bringIntoView);
  }, [found, follower]);

  // When the find bar closes, the item with the current match stays expanded.
  const keepOpen = useEffectEvent(() => {
    const item = found && items[found.index];
    if (item) chat.setOpen(item.id, true);
    setFound(null);
  });
  useEffect(() => {
    if (!finding) keepOpen();
  }, [finding]);

  const waits = useMemo(() => waitingCalls(items), [items]);
  const turns = useTurns(workspaceId);
  const ends = useMemo(
    () =>
      turnEnds(
        items,
        turns.filter(({ pane_id }) => pane_id === chat.paneId),
      ),
    [items, turns, chat],
  );
  // The Retry button goes on the last error or notice, but never on one above the prompt that Retry would send again.
  const retryAt = state?.can_retry ? items.findLastIndex(({ type }) => ['error', 'notice', 'user'].includes(type)) : -1;
  return (
    <div className={styles.view}>
      <section
        ref={scroller}
        className={styles.scroller}
        aria-label={`Transcript of ${chat.paneId}`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls.
        tabIndex={0}
        onScroll={follower.sync}
      >
        <div ref={list} className={styles.list} style={{ height: rows.getTotalSize() }}>
          {rows.getVirtualItems().map(({ index, start }) => {
            const [item, ended] = [items[index], ends.get(index)];
            return (
              item && (
                <div
                  key={item.id}
                  ref={rows.measureElement}
                  className={styles.row}
                  style={{ top: start }}
                  data-index={index}
                  data-item={item.type}
                >
                  <Item
                    paneId={chat.paneId}
                    item={item}
                    open={index === found?.index || opened[item.id]}
                    setOpen={setOpen}
                    canTrust={!!state?.can_trust && item.type === 'notice' && !!item.offers_trust}
                    canRetry={index === retryAt}
                    waiting={waits.get(item.id)}
                  />
                  {ended && <TurnEnd workspaceId={workspaceId} turn={ended} />}
                </div>
              )
            );
          })}
        </div>
        <div className={styles.end}>{children}</div>
      </section>
      {!follower.following && (
        <Button className={styles.jump} onClick={follower.follow}>
          <ArrowDown /> Jump to latest
        </Button>
      )}
      {finding && <Find paneId={chat.paneId} items={items} current={found} onFound={setFound} />}
    </div>
  );
}
