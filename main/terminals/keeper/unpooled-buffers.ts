// Imported ahead of the graphemes addon. It reads its tables from the start of a Buffer's backing store,
// which for a pooled Buffer holds something else, and then fails to load or gets widths wrong.
Buffer.poolSize = 0;
