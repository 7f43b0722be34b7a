// A CSS animation wakes the compositor sixty times a second, however few steps it has, and without a GPU that takes
// a tenth of a core. So one slow timer moves the dots together, and only while some can be seen.
import type { RefCallback } from 'react';

const BEAT_MS = 500;
const TURN_STEPS = 8;
const PULSE = [1, 0.75, 0.5, 0.75];

type Pose = (style: CSSStyleDeclaration, beat: number) => void;

const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
const poses = new WeakMap<Element, Pose>();
const inView = new Set<HTMLElement>();
let timer: number | undefined;

function step(): void {
  const isStill = document.hidden || reducedMotion.matches;
  const beat = isStill ? 0 : Math.round(Date.now() / BEAT_MS);
  for (const dot of inView) poses.get(dot)?.(dot.style, beat);
  clearTimeout(timer);
  // On the clock's own beats, where elapsed times change too, so that one frame draws both.
  if (!isStill && inView.size > 0) timer = window.setTimeout(step, (beat + 1) * BEAT_MS - Date.now());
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

const motion =
  (pose: Pose): RefCallback<HTMLElement> =>
  (dot) => {
    if (!dot) return;
    poses.set(dot, pose);
    // A layer of its own, so that nothing around it is painted again.
    dot.style.willChange = 'transform, opacity';
    observer.observe(dot);
    return () => {
      observer.unobserve(dot);
      inView.delete(dot);
      dot.removeAttribute('style');
    };
  };

export const turn = motion((style, beat) => {
  style.transform = `rotate(${(beat % TURN_STEPS) / TURN_STEPS}turn)`;
});

export const pulse = motion((style, beat) => {
  style.opacity = String(PULSE[beat % PULSE.length]);
});
