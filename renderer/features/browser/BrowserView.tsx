import { lazy, Suspense } from 'react';
import type { BrowserProps } from './Browser';

// Loaded on demand, so that a window without a browser does not pay for it.
const Browser = lazy(async () => ({ default: (await import('./Browser')).Browser }));

export function BrowserView(props: BrowserProps) {
  return (
    <Suspense>
      <Browser {...props} />
    </Suspense>
  );
}
