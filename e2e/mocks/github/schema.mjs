// Runs a query against GitHub's published schema, with GitHub's documented limits on connections and its cost in points.

const MAX_PAGE = 100;
const MAX_NODES = 500_000;

let loaded;

/** The schema takes a moment to build, so only a test that sends a query loads it. */
async function load() {
  const graphql = await import('graphql');
  const { schema } = await import('@octokit/graphql-schema');
  return { graphql, schema: graphql.buildClientSchema(schema.json, { assumeValid: true }) };
}

/** An error in the `errors` of a response, with one of GitHub's types. */
export const refusal = (type, message) => Object.assign(new Error(message), { type });

/** A page of a list, whose cursors are indexes. */
export function connection(items, { first, last, after, before }) {
  let [start, end] = [after ? Number(after) + 1 : 0, before ? Number(before) : items.length];
  if (first) end = Math.min(end, start + first);
  if (last) start = Math.max(start, end - last);
  const cursors = { startCursor: String(start), endCursor: String(end - 1) };
  return {
    nodes: items.slice(start, end),
    totalCount: items.length,
    pageInfo: { ...cursors, hasPreviousPage: start > 0, hasNextPage: end < items.length },
  };
}

/** Each connection needs one request for each item of the connections around it. A hundred requests are one point. */
function costOf({ graphql, schema }, document, variables) {
  const types = new graphql.TypeInfo(schema);
  const sizes = [1];
  let [requests, nodes] = [0, 0];
  const isConnection = () => graphql.getNamedType(types.getType()).name.endsWith('Connection');
  const Field = {
    enter({ name, arguments: given }) {
      if (!isConnection()) return;
      const { value } = given.find((argument) => /^(first|last)$/.test(argument.name.value)) ?? {};
      const size = Number(value?.value ?? variables[value?.name.value]);
      if (!(size >= 1 && size <= MAX_PAGE)) throw new Error(`${name.value} needs a first or last of 1 to 100.`);
      requests += sizes.at(-1);
      sizes.push(sizes.at(-1) * size);
      nodes += sizes.at(-1);
    },
    leave: () => void (isConnection() && sizes.pop()),
  };
  graphql.visit(document, graphql.visitWithTypeInfo(types, { Field }));
  if (nodes > MAX_NODES) throw new Error(`This query requests up to ${nodes} nodes.`);
  return Math.max(1, Math.round(requests / 100));
}

/** `root` gives the fields of Query and Mutation. Returns the body of the response, and its cost. */
export async function runQuery({ query, variables = {} }, root) {
  loaded ??= load();
  const { graphql, schema } = await loaded;
  const document = graphql.parse(query);
  const invalid = graphql.validate(schema, document);
  if (invalid.length > 0) throw invalid[0];
  const cost = costOf({ graphql, schema }, document, variables);
  const rootValue = { ...root, rateLimit: { cost } };
  const { data, errors } = await graphql.execute({ schema, document, rootValue, variableValues: variables });
  // An error without a type is no refusal, but a wrong variable or a field that the stand-in lacks.
  const fault = errors?.find(({ originalError }) => !originalError?.type);
  if (fault) throw fault;
  const described = errors?.map(({ message, path, originalError }) => ({ type: originalError.type, path, message }));
  return { cost, body: { data, errors: described } };
}
