// A running CSS animation wakes the compositor sixty times a second, however few steps it has, and without a GPU
// that takes a tenth of a core. So the dots' animations are paused, and one slow timer moves them on together.
const BEAT_MS = 250;

let timer: number | undefined;
let beats = 0;

function beat(): void {
  const paused = document.hidden ? [] : document.getAnimations().filter(({ playState }) => playState === 'paused');
  beats++;
  for (const animation of paused) animation.currentTime = beats * BEAT_MS;
  timer = paused.length > 0 ? window.setTimeout(beat, BEAT_MS) : undefined;
}

/** The timer runs only while something moves and the window can be seen. */
export function driveMotion(): void {
  for (const type of ['animationstart', 'visibilitychange']) document.addEventListener(type, () => timer ?? beat());
}
