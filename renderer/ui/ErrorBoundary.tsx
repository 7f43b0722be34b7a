import { TriangleAlert } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { messageOf } from '../../protocol/errors';
import { Button } from './Button';
import { EmptyState } from './EmptyState';

/** Shows a fault in drawing, which would otherwise leave the whole window blank. */
export class Boundary extends Component<{ children: ReactNode }, { fault: string | null }> {
  override state = { fault: null };

  static getDerivedStateFromError = (error: unknown) => ({ fault: messageOf(error) });

  override componentDidCatch(error: unknown): void {
    reportError(error);
  }

  override render(): ReactNode {
    if (this.state.fault === null) return this.props.children;
    return (
      <EmptyState role="alert" icon={<TriangleAlert />} title="Codemux could not draw this">
        <p>Your terminals and agents are still running. Reload the window to go on.</p>
        <p>
          <code>{this.state.fault}</code>
        </p>
        <Button large autoFocus onClick={() => location.reload()}>
          Reload
        </Button>
      </EmptyState>
    );
  }
}
