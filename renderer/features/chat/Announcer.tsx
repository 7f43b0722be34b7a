// Announces new chat items to screen readers. The transcript cannot be a live region: it streams word by word, and
// scrolling redraws its rows.
import { useEffect, useState } from 'react';
import type { ChatModel } from './model';
import { completeCount, spokenOf } from './text';

export function Announcer({ chat: { store } }: { chat: ChatModel }) {
  const [news, setNews] = useState({ through: 0, text: '' });

  useEffect(() => {
    const count = ({ items, state } = store.getState()) => completeCount(items, !!state?.busy);
    let told = count();
    return store.subscribe((contents) => {
      const through = count(contents);
      if (through <= told) return;
      const text = spokenOf(contents.items.slice(told, through));
      told = through;
      if (text) setNews({ through, text });
    });
  }, [store]);

  return (
    <div className="spoken" role="log">
      {/* The key makes a new element, so that a repeated text is announced again. */}
      <p key={news.through}>{news.text}</p>
    </div>
  );
}
