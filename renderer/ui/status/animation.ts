// Animates the status dots. A CSS animation wakes the compositor sixty times a second, however few steps it has, and
// without a GPU that takes a tenth of a CPU core. So one slow timer moves all the dots together, and only while some
// are visible.
import type { RefCallback } from 'react';

const FRAME_MS = 500;
const SPIN_STEPS = 8;
const PULSE = [1, 0.75, 0.5, 0.75];

type DrawFrame = (style: CSSStyleDeclaration, frame: number) => void;

const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
const drawers = new WeakMap<Element, DrawFrame>();
const inView = new Set<HTMLElement>();
let timer: number | undefined;

function step(): void {
  const isStill = document.hidden || reducedMotion.matches;
  const frame = isStill ? 0 : Math.round(Date.now() / FRAME_MS);
  for (const dot of inView) drawers.get(dot)?.(dot.style, frame);
  clearTimeout(timer);
  // Step at multiples of the interval. The elapsed times on screen change at those moments too, so one frame draws
  // both.
  if (!isStill && inView.size > 0) timer = window.setTimeout(step, (frame + 1) * FRAME_MS - Date.now());
}

const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting) inView.add(target as HTMLElement);
    else inView.delete(target as HTMLElement);
  }
  step();
});
document.addEventListener('visibilitychange', step);
reducedMotion.addEventListener('change', step);

const animation =
  (draw: DrawFrame): RefCallback<HTMLElement> =>
  (dot) => {
    if (!dot) return;
    drawers.set(dot, draw);
    // Gives the dot its own layer, so that nothing around it is painted again.
    dot.style.willChange = 'transform, opacity';
    observer.observe(dot);
    return () => {
      observer.unobserve(dot);
      inView.delete(dot);
      dot.removeAttribute('style');
    };
  };

export const spin = animation((style, frame) => {
  style.transform = `rotate(${(frame % SPIN_STEPS) / SPIN_STEPS}turn)`;
});

export const pulse = animation((style, frame) => {
  style.opacity = String(PULSE[frame % PULSE.length]);
});
