import { Blocks, LayoutList, Settings } from 'lucide-react';

/** The pages that have a button at the bottom of the sidebar, whether it is expanded or collapsed. */
export const PAGES = [
  { page: 'overview', label: 'Overview', icon: LayoutList },
  { page: 'integrations', label: 'Integrations', icon: Blocks },
  { page: 'settings', label: 'Settings', icon: Settings },
] as const;
