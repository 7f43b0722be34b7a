// Interprets an agent's terminal title by the patterns in its manifest.
import type { Manifest, TitleMeaning } from './manifest';

export const meaningOfTitle = (manifest: Manifest | undefined, title: string): TitleMeaning | null =>
  manifest?.titles.find(({ match }) => new RegExp(match, 'u').test(title))?.means ?? null;

export const nameInTitle = (manifest: Manifest | undefined, title: string): string | null =>
  (manifest?.title_name && new RegExp(manifest.title_name, 'u').exec(title)?.[1]) || null;

/** Masks every word of the title that its meaning does not depend on, since a title may repeat a prompt. */
export function redactTitle(manifest: Manifest | undefined, title: string): string {
  const meaning = meaningOfTitle(manifest, title);
  return [...title.matchAll(/[\p{L}\p{N}]+/gu)].reduce((kept, { 0: word, index }) => {
    const masked = kept.slice(0, index) + 'x'.repeat(word.length) + kept.slice(index + word.length);
    return meaningOfTitle(manifest, masked) === meaning ? masked : kept;
  }, title);
}
