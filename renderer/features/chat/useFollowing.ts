// Keeps a transcript at its end as it grows, until the reader scrolls up.
import { type RefObject, useEffect, useLayoutEffect, useState } from 'react';

const NEAR_END = 4;

class Follower {
  private top = 0;
  private height = 0;

  constructor(
    private readonly scroller: RefObject<HTMLElement | null>,
    public following: boolean,
    private readonly onChange: (following: boolean) => void,
  ) {}

  private get isAtEnd(): boolean {
    const element = this.scroller.current;
    return !element || element.scrollHeight - element.clientHeight - element.scrollTop <= NEAR_END;
  }

  private set(following: boolean): void {
    this.following = following;
    this.onChange(following);
  }

  /**
   * Call this after anything that may have scrolled or resized the transcript. The transcript stops following its end
   * only if the user scrolled.
   */
  readonly sync = (): void => {
    const element = this.scroller.current;
    if (!element) return;
    const moved = element.clientHeight === this.height ? element.scrollTop - this.top : 0;
    if (moved !== 0 && this.isAtEnd !== this.following && (moved < 0 || this.isAtEnd)) this.set(this.isAtEnd);
    if (this.following) element.scrollTop = element.scrollHeight;
    this.top = element.scrollTop;
    this.height = element.clientHeight;
  };

  readonly follow = (): void => {
    this.top = this.scroller.current?.scrollTop ?? 0;
    this.set(true);
    this.sync();
  };

  /** Stops following, so that an item that is about to expand stays in place. Resumes if the end is still in view. */
  readonly hold = (): void => {
    this.set(false);
    afterLayout(() => this.isAtEnd && this.follow());
  };
}

/** Runs after the virtual list has settled: a row is measured in one frame, and the list is updated in the next. */
export function afterLayout(run: () => void): void {
  requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(run)));
}

export function useFollowing(scroller: RefObject<HTMLElement | null>, initially: boolean): Follower {
  const [, setFollowing] = useState(initially);
  const [follower] = useState(() => new Follower(scroller, initially, setFollowing));
  useLayoutEffect(follower.sync);
  useEffect(() => {
    const observer = new ResizeObserver(follower.sync);
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, [scroller, follower]);
  return follower;
}
