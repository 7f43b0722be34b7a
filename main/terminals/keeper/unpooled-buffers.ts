// Turns off Node's Buffer pool, and must be imported before xterm's graphemes addon. The addon reads its tables from
// the start of a Buffer's backing store. In a pooled Buffer other data is there, so the addon would fail to load or get
// widths wrong.
Buffer.poolSize = 0;
