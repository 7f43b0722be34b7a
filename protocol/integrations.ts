export const integrationMethods = {};
