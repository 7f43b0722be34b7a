// A changed image, before and after. An `<img>` runs no script of an SVG, and loads nothing that the SVG names.
import { useState } from 'react';
import type { FileChange, ImageSide } from '../../../protocol/changes';
import { imageTypeOf, MAX_SHOWN_IMAGE_BYTES } from '../../../protocol/changes-files';
import type { Result } from '../../../protocol/methods';
import { fileSize } from '../../ui/text';
import styles from './Images.module.css';

/** A small file can hold an image that takes gigabytes to draw. */
const MAX_PIXELS = 64_000_000;

const PROBLEMS = {
  too_large: `Not shown, because it is over ${fileSize(MAX_SHOWN_IMAGE_BYTES)}.`,
  not_fetched: 'Git LFS does not have this version here. If it was pushed, git lfs fetch --all gets it.',
};

export function Images({ file, images: { before, after } }: { file: FileChange; images: Result<'changes.images'> }) {
  return (
    <div className={styles.images}>
      {before && (
        <Side label={after ? 'Before' : 'Deleted'} tone="removed" path={file.previous ?? file.path} side={before} />
      )}
      {after && <Side label={before ? 'After' : 'Added'} tone="added" path={file.path} side={after} />}
    </div>
  );
}

interface SideProps {
  label: string;
  tone: 'added' | 'removed';
  path: string;
  side: ImageSide;
}

function Side({ label, tone, path, side }: SideProps) {
  const [loaded, setLoaded] = useState<{ data: string; size: { width: number; height: number } | null }>();
  const data = 'data' in side ? side.data : '';
  const size = loaded?.data === data ? loaded.size : undefined;
  const problem =
    ('problem' in side && PROBLEMS[side.problem]) ||
    (size === null && 'It cannot be read as an image.') ||
    (size && size.width * size.height > MAX_PIXELS && 'Not shown, because it has too many pixels.');
  return (
    <figure className={styles.side} data-tone={tone}>
      <figcaption>
        <b>{label}</b>
        {size && `${size.width} × ${size.height} · `}
        {fileSize(side.bytes)}
      </figcaption>
      {problem && <p>{problem}</p>}
      {'data' in side && (
        <img
          src={`data:${imageTypeOf(path) ?? 'image/png'};base64,${data}`}
          alt={label}
          hidden={!size || !!problem}
          onLoad={({ currentTarget: { naturalWidth: width, naturalHeight: height } }) =>
            setLoaded({ data, size: { width, height } })
          }
          onError={() => setLoaded({ data, size: null })}
        />
      )}
    </figure>
  );
}
