/** An element's handle, `e3`, also as a snapshot prints it and as other tools write it. The group is its number. */
export const HANDLE = /^\[?(?:@|ref=)?e(\d+)\]?$/;
