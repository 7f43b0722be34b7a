export const changesMethods = {};
