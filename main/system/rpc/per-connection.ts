import type { Connection } from './connection';

/**
 * Lets a feature keep state, or subscribe, once for each connection. The returned function calls `create` the first time
 * that it gets a connection, and returns the same value from then on.
 */
export function perConnection<Value>(create: (connection: Connection) => Value): (connection: Connection) => Value {
  const values = new WeakMap<Connection, Value>();
  return (connection) => {
    if (!values.has(connection)) values.set(connection, create(connection));
    return values.get(connection) as Value;
  };
}
