import { Unplug } from 'lucide-react';
import { EmptyState } from '../ui/EmptyState';
import { bridge } from './connection';

export function Disconnected() {
  return (
    <EmptyState role="alert" icon={<Unplug />} title="Disconnected from Codemux">
      <p>Statuses are hidden until the connection is back. This window keeps trying by itself.</p>
      {bridge ? (
        <p>If this lasts, quit Codemux and open it again. Your terminals outlive it.</p>
      ) : (
        <p>
          If Codemux has stopped, run <code>codemux serve</code> and open the address that it prints. Your terminals
          outlive it.
        </p>
      )}
    </EmptyState>
  );
}
