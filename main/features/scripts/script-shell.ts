export class ScriptShell {
  async commandFor(text: string): Promise<string[]> {
    return ['sh', '-c', text];
  }
}
