import type { Machine } from '../machine/machine';

const NOTES_HZ = [660, 880];
const NOTE_GAP_S = 0.11;
const FADE_S = 0.5;
const VOLUME = 0.12;
const LENGTH_MS = 1000;

let audio: AudioContext | undefined;

/** Plays the alert sound. Alerts that arrive while it plays do not start another. */
function chime(): void {
  if (audio) return;
  const context = new AudioContext();
  for (const [index, frequency] of NOTES_HZ.entries()) {
    const start = index * NOTE_GAP_S;
    const tone = new OscillatorNode(context, { frequency });
    const envelope = new GainNode(context);
    envelope.gain.setValueAtTime(VOLUME, start).exponentialRampToValueAtTime(VOLUME / 1000, start + FADE_S);
    tone.connect(envelope).connect(context.destination);
    tone.start(start);
    tone.stop(start + FADE_S);
  }
  audio = context;
  // An open AudioContext keeps the sound card awake, so it is closed after the sound.
  setTimeout(() => {
    audio = undefined;
    void context.close();
  }, LENGTH_MS);
}

export function chimeOnAlerts(machine: Machine): void {
  machine.on('alert', ({ update }) => !update && machine.view.settings.sound && chime());
}
