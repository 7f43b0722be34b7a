// Guards against accidental answers. A press counts only if the buttons had been still for a moment before it began.
import { type KeyboardEvent, type MouseEvent, type PointerEvent, useLayoutEffect, useRef, useState } from 'react';

const STABLE_MS = 500;

interface Watched {
  measure(): void;
  restartDelay(): void;
}

const watched = new Set<Watched>();
let frame = 0;

function measureSoon(): void {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => {
    for (const { measure } of watched) measure();
  });
}

function restartAllDelays(): void {
  for (const { restartDelay } of watched) restartDelay();
}

/** No event reports that an element has moved, so this listens to everything that can move one. */
function watchLayout(): () => void {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  const changes = new MutationObserver(measureSoon);
  changes.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
  for (const type of ['scroll', 'resize', 'load']) window.addEventListener(type, measureSoon, options);
  document.fonts.addEventListener('loadingdone', measureSoon, options);
  document.addEventListener('visibilitychange', restartAllDelays, options);
  return () => {
    changes.disconnect();
    listening.abort();
  };
}

let stopWatching: (() => void) | undefined;

function watch(one: Watched): () => void {
  if (watched.size === 0) stopWatching = watchLayout();
  watched.add(one);
  one.restartDelay();
  measureSoon();
  return () => {
    watched.delete(one);
    // A key press that was meant for the removed question would now answer another question, even though that one has
    // not moved.
    restartAllDelays();
    if (watched.size === 0) stopWatching?.();
  };
}

/** An element's position and size, and whether a dialog covers it, as a string to compare. */
function positionOf(element: Element): string {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [...[x, y, width, height].map(Math.round), !element.closest('[aria-hidden="true"]')].join();
}

/**
 * Ignores the repeats of a held key. After an answer the focus may move to an agent's next dialog, and the repeats
 * would answer that too.
 */
function swallowRepeats(): void {
  const held = new AbortController();
  const options = { capture: true, signal: held.signal };
  function onKeyDown(event: globalThis.KeyboardEvent) {
    if (!event.repeat) return held.abort();
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  window.addEventListener('keydown', onKeyDown, options);
}

/** Returns the props for a button that answers. The button must be inside the element that has `ref`. */
export type Guard = ReturnType<typeof usePressGuard>['guard'];

/** A change of `layout` counts as a move: other buttons may have taken the same place. */
export function usePressGuard(layout: unknown) {
  const ref = useRef<HTMLDivElement>(null);
  const [stable, setStable] = useState(false);
  const times = useRef({ changed: Infinity, pointer: 0, key: null as number | null }).current;
  const remeasure = useRef(() => {});

  useLayoutEffect(() => {
    let place: string | undefined;
    let timer: number | undefined;
    function restartDelay() {
      times.changed = performance.now();
      setStable(false);
      clearTimeout(timer);
      timer = window.setTimeout(() => setStable(true), STABLE_MS);
    }
    function measure() {
      const before = place;
      place = ref.current ? positionOf(ref.current) : undefined;
      if (place !== before) restartDelay();
    }
    remeasure.current = measure;
    const unwatch = watch({ measure, restartDelay });
    return () => {
      unwatch();
      clearTimeout(timer);
    };
  }, [times, layout]);

  const guard = (run: () => void) => ({
    'aria-disabled': !stable,
    onPointerDown(event: PointerEvent) {
      times.pointer = event.timeStamp;
    },
    onKeyDown(event: KeyboardEvent) {
      if (event.key !== 'Enter' && event.key !== ' ') return;
      if (event.repeat) event.preventDefault();
      else times.key = event.timeStamp;
    },
    onClick(event: MouseEvent) {
      const { detail: clicks, timeStamp } = event;
      // A click from a shortcut or a screen reader has no press before it, so its own time is used.
      const began = clicks > 0 ? times.pointer : (times.key ?? timeStamp);
      times.key = null;
      remeasure.current();
      if (clicks > 1 || began < times.changed + STABLE_MS) return event.preventDefault();
      afterAnswer();
      run();
    },
  });
  return { ref, guard };
}

/** Call this after an answer, so that a double click or a held key does not answer another question. */
export function afterAnswer(): void {
  restartAllDelays();
  swallowRepeats();
}
