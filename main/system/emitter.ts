export class Emitter<Value = void> {
  private readonly listeners = new Set<(value: Value) => void>();

  get hasListeners(): boolean {
    return this.listeners.size > 0;
  }

  /** Returns the function that unsubscribes. */
  on(listener: (value: Value) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  emit(value: Value): void {
    for (const listener of [...this.listeners]) listener(value);
  }
}
