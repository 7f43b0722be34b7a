// Turns the arguments of a `console` call into the line that a browser's console would show.
import type { Protocol } from 'devtools-protocol';

type Value = Protocol.Runtime.RemoteObject;

function previewText({ subtype, properties, overflow }: Protocol.Runtime.ObjectPreview): string {
  const isArray = subtype === 'array';
  const items = properties.map(({ name, type, value }) => {
    const text = type === 'string' ? JSON.stringify(value) : value || type;
    return isArray ? text : `${name}: ${text}`;
  });
  const list = [...items, ...(overflow ? ['…'] : [])].join(', ');
  return isArray ? `[${list}]` : `{${list}}`;
}

function valueText({ type, subtype, value, description, preview }: Value): string {
  if (type === 'object' && preview && (!subtype || subtype === 'array')) return previewText(preview);
  return description ?? String(value);
}

export function consoleText([first, ...rest]: Value[]): string {
  if (!first) return '';
  const substitute = (placeholder: string) => {
    const value = rest.shift();
    if (!value) return placeholder;
    // `%c` takes a style.
    return placeholder === '%c' ? '' : valueText(value);
  };
  const start = first.type === 'string' ? valueText(first).replace(/%[sdifoOc]/g, substitute) : valueText(first);
  return [start, ...rest.map(valueText)].join(' ');
}
