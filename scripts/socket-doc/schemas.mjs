// Describes a JSON Schema in a few words. It leaves out the type `string`, which is the usual one.
/** @typedef {import('zod').z.core.JSONSchema.JSONSchema} Schema */

const LISTED_CHOICES = 8;

/** @param {Schema['items']} schema @returns {string} */
function describe(schema) {
  if (typeof schema !== 'object' || Array.isArray(schema)) return 'any';
  const alternatives = schema.anyOf ?? schema.oneOf;
  if (alternatives) return alternatives.flatMap((each) => (each.type === 'null' ? [] : describe(each))).join(' | ');
  if (schema.const !== undefined) return String(schema.const);
  if (schema.enum && schema.enum.length <= LISTED_CHOICES) return schema.enum.join('|');
  if (schema.type === 'array') return `[${describe(schema.items)}]`;
  return describeFields(schema) || String(schema.type ?? 'any');
}

/** @param {Schema} schema */
export function describeFields({ properties = {}, required = [] }) {
  const fields = Object.entries(properties).map(([name, schema]) => {
    const type = describe(schema);
    return `${name}${required.includes(name) ? '' : '?'}${type === 'string' ? '' : `: ${type}`}`;
  });
  return fields.length > 0 ? `{${fields.join(', ')}}` : '';
}
