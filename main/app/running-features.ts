// Collects what the features give back: one table of handlers, the parts of a window, and the steps of the shutdown.
import type { View } from '../../protocol/view';
import type { Feature, WindowPart } from '../features/feature';
import type { Connection, Handlers } from '../system/rpc/connection';
import { perConnection } from '../system/rpc/per-connection';
import type { Shutdown } from '../system/shutdown';

export class RunningFeatures {
  readonly handlers: Partial<Handlers> = { 'window.attach': (_params, window) => this.attach(window) };
  private readonly windowParts: WindowPart[] = [];
  private readonly subscribe = perConnection((window) =>
    window.onClose(...this.windowParts.flatMap((part) => part.subscribe(window))),
  );

  constructor(private readonly shutdown: Shutdown) {}

  /** Returns the feature, so that the caller can pass what it provides to later features. */
  add<Started extends Feature>(feature: Started): Started {
    if (feature.stop) this.shutdown.add(feature.stop);
    if (feature.window) this.windowParts.push(feature.window);
    const taken = Object.keys(feature.handlers ?? {}).find((method) => method in this.handlers);
    if (taken) throw new Error(`two features handle "${taken}"`);
    Object.assign(this.handlers, feature.handlers);
    return feature;
  }

  private attach(window: Connection): View {
    this.subscribe(window);
    return Object.assign({}, ...this.windowParts.map((part) => part.snapshot?.(window)));
  }
}
