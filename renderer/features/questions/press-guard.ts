// An answer counts only when its press began after the buttons had stood still long enough to be read.
import { type KeyboardEvent, type MouseEvent, type PointerEvent, useLayoutEffect, useRef, useState } from 'react';

const STEADY_MS = 500;

interface Watched {
  measure(): void;
  unsettle(): void;
}

const watched = new Set<Watched>();
let frame = 0;

function measureSoon(): void {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => {
    for (const { measure } of watched) measure();
  });
}

function unsettleAll(): void {
  for (const { unsettle } of watched) unsettle();
}

/** Nothing reports that an element has moved, so this listens to all that can move one. */
function watchLayout(): () => void {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  const changes = new MutationObserver(measureSoon);
  changes.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
  for (const type of ['scroll', 'resize', 'load']) window.addEventListener(type, measureSoon, options);
  document.fonts.addEventListener('loadingdone', measureSoon, options);
  document.addEventListener('visibilitychange', unsettleAll, options);
  return () => {
    changes.disconnect();
    listening.abort();
  };
}

let stopWatching: (() => void) | undefined;

function watch(one: Watched): () => void {
  if (watched.size === 0) stopWatching = watchLayout();
  watched.add(one);
  one.unsettle();
  measureSoon();
  return () => {
    watched.delete(one);
    // A key that was meant for this question would now go to another, although that one has not moved.
    unsettleAll();
    if (watched.size === 0) stopWatching?.();
  };
}

/** Where it is, and whether a dialog lies over it. */
function placeOf(element: Element): string {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [...[x, y, width, height].map(Math.round), !element.closest('[aria-hidden="true"]')].join();
}

/** The focus moves on after an answer, perhaps to an agent's next dialog, which the key still held would answer too. */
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

/** Gives the props of a button that answers. It must be inside the element that has `ref`. */
export type Guard = ReturnType<typeof useSteady>['guard'];

/** A change of `layout` counts as a move: other buttons may have taken the same place. */
export function useSteady(layout: unknown) {
  const ref = useRef<HTMLDivElement>(null);
  const [steady, setSteady] = useState(false);
  const times = useRef({ changed: Infinity, pointer: 0, key: null as number | null }).current;
  const remeasure = useRef(() => {});

  useLayoutEffect(() => {
    let place: string | undefined;
    let timer: number | undefined;
    function unsettle() {
      times.changed = performance.now();
      setSteady(false);
      clearTimeout(timer);
      timer = window.setTimeout(() => setSteady(true), STEADY_MS);
    }
    function measure() {
      const before = place;
      place = ref.current ? placeOf(ref.current) : undefined;
      if (place !== before) unsettle();
    }
    remeasure.current = measure;
    const unwatch = watch({ measure, unsettle });
    return () => {
      unwatch();
      clearTimeout(timer);
    };
  }, [times, layout]);

  const guard = (run: () => void) => ({
    'aria-disabled': !steady,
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
      // A command or a screen reader clicks with no press before it.
      const began = clicks > 0 ? times.pointer : (times.key ?? timeStamp);
      times.key = null;
      remeasure.current();
      if (clicks > 1 || began < times.changed + STEADY_MS) return event.preventDefault();
      answered();
      run();
    },
  });
  return { ref, guard };
}

/** Whatever follows an answer at once is a part of the same gesture. */
export function answered(): void {
  unsettleAll();
  swallowRepeats();
}
