// Covers the page while the user points. It takes the pointer and the keys, so that picking a button does not press it.
import { type KeyboardEvent, type MouseEvent, useEffect, useRef, useState } from 'react';
import type { Viewport } from '../../../protocol/browser';
import type { PickedElement, PointedElement, PointerTarget } from '../../../protocol/browser-pointing';
import { useMachine } from '../machine/context';
import { useFocusOnMount } from '../navigation/useFocusOnMount';
import styles from './Pointing.module.css';
import { pickElement, stopPointing, usePointing } from './state';

const RELATIVES: Record<string, PointerTarget> = {
  ArrowUp: 'parent',
  ArrowDown: 'child',
  ArrowLeft: 'previous',
  ArrowRight: 'next',
};

interface Props {
  workspaceId: string;
  viewport: Viewport;
}

export function PointingOverlay(props: Props) {
  const pointing = usePointing(props.workspaceId);
  return pointing && <Overlay {...props} pick={pointing.pick} />;
}

/** Asks the core for one element at a time. Of the pointer's moves meanwhile, only the last is asked about. */
function usePointed(workspace_id: string) {
  const { client } = useMachine();
  const [pointed, setPointed] = useState<PointedElement | null>(null);
  const waiting = useRef<PointerTarget[]>([]).current;

  async function askInTurn(): Promise<void> {
    for (let at = waiting[0]; at; at = waiting[0]) {
      setPointed(await client.call('browser_pointing.point', { workspace_id, at }).catch(() => null));
      waiting.shift();
    }
  }

  function point(at: PointerTarget): void {
    if (typeof at === 'object') waiting.splice(1);
    if (waiting.push(at) === 1) void askInTurn();
  }
  return { pointed, setPointed, point };
}

function Overlay({ workspaceId, viewport, pick }: Props & { pick: PickedElement | null }) {
  const machine = useMachine();
  const { pointed, setPointed, point } = usePointed(workspaceId);
  const root = useFocusOnMount<HTMLDivElement>(!pick);
  // At another size, the page is laid out anew.
  useEffect(() => setPointed(null), [viewport, setPointed]);
  useEffect(() => setPointed(pick), [pick, setPointed]);

  function placeOf({ clientX, clientY, currentTarget }: MouseEvent): PointerTarget {
    const { x, y, width, height } = currentTarget.getBoundingClientRect();
    return { x: ((clientX - x) * viewport.width) / width, y: ((clientY - y) * viewport.height) / height };
  }

  function onKeyDown(event: KeyboardEvent): void {
    event.stopPropagation();
    const relative = RELATIVES[event.key];
    if (relative) point(pointed ? relative : 'focused');
    else if (event.key === 'Enter') void pickElement(machine, workspaceId, pointed ? 'same' : 'focused');
    else if (event.key === 'Escape') stopPointing(machine, workspaceId);
    else return;
    event.preventDefault();
  }

  return (
    <div
      ref={root}
      className={styles.overlay}
      role="application"
      aria-label="Point at an element"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the arrow keys.
      tabIndex={0}
      onPointerMove={(event) => pick || point(placeOf(event))}
      onClick={(event) => pickElement(machine, workspaceId, placeOf(event))}
      // The wheel still scrolls the page, which moves the element from under its outline.
      onWheel={() => setPointed(null)}
      onKeyDown={onKeyDown}
    >
      {pointed && <Outline element={pointed} viewport={viewport} />}
    </div>
  );
}

function Outline({ element: { label, box }, viewport }: { element: PointedElement; viewport: Viewport }) {
  const across = (length: number) => `${(100 * length) / viewport.width}%`;
  const down = (length: number) => `${(100 * length) / viewport.height}%`;
  return (
    <>
      <div
        className={styles.outline}
        data-testid="pointed"
        style={{ left: across(box.x), top: down(box.y), width: across(box.width), height: down(box.height) }}
      />
      <span
        className={`${styles.label} truncate`}
        role="status"
        style={{ left: `clamp(0px, ${across(box.x)}, 100% - 120px)`, top: `max(0px, ${down(box.y)} - 22px)` }}
      >
        {label}
      </span>
    </>
  );
}
