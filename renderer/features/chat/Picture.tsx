import { ImageOff } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { ChatImage } from '../../../protocol/chat';
import { useMachine } from '../machine/context';
import { download } from './images';
import styles from './Picture.module.css';

/**
 * The longest side of a drawn image, in pixels. It is enough for the largest size at which an image is shown, on a
 * high-density screen.
 */
const MAX_SIDE = 1400;

export function Picture({ paneId, image: { id, type }, label }: { paneId: string; image: ChatImage; label: string }) {
  const machine = useMachine();
  const canvas = useRef<HTMLCanvasElement>(null);
  const [missing, setMissing] = useState(false);

  useEffect(() => {
    download(machine, paneId, { id, type }).then(
      (bitmap) => {
        if (canvas.current) draw(bitmap, canvas.current);
        bitmap.close();
      },
      () => setMissing(true),
    );
  }, [paneId, id, type]);

  return (
    <span className={styles.picture} role="img" aria-label={missing ? `${label}, which is gone` : label}>
      {missing ? <ImageOff /> : <canvas ref={canvas} width={1} height={1} />}
    </span>
  );
}

function draw(bitmap: ImageBitmap, canvas: HTMLCanvasElement): void {
  const scale = Math.min(1, MAX_SIDE / Math.max(bitmap.width, bitmap.height));
  canvas.width = Math.ceil(bitmap.width * scale);
  canvas.height = Math.ceil(bitmap.height * scale);
  canvas.getContext('2d')?.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
}
