import { TriangleAlert } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { messageOf } from '../../protocol/errors';
import { Button } from './Button';
import { EmptyState } from './EmptyState';

/** Shows an error that was thrown while rendering, which would otherwise leave the whole window blank. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { message: string | null }> {
  override state = { message: null };

  static getDerivedStateFromError = (error: unknown) => ({ message: messageOf(error) });

  override componentDidCatch(error: unknown): void {
    reportError(error);
  }

  override render(): ReactNode {
    if (this.state.message === null) return this.props.children;
    return (
      <EmptyState role="alert" icon={<TriangleAlert />} title="Codemux could not draw this">
        <p>Your terminals and agents are still running. Reload the window to go on.</p>
        <p>
          <code>{this.state.message}</code>
        </p>
        <Button large autoFocus onClick={() => location.reload()}>
          Reload
        </Button>
      </EmptyState>
    );
  }
}
