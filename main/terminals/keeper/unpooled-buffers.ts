// Imported ahead of the graphemes addon. It reads its tables from the start of a Buffer's backing store,
// which for a pooled Buffer holds something else, and then gets the widths of emoji wrong.
Buffer.poolSize = 0;
