// Apart from the schemas, so that the window can name these limits without loading a validator.
const MIB = 1024 * 1024;

/** Further files are counted, and not listed. */
export const MAX_CHANGED_FILES = 10_000;
/** A larger file is listed, and not read. */
export const MAX_COMPARED_BYTES = 16 * MIB;
/** One file's diff is cut here, visibly. */
export const MAX_PATCH_BYTES = 2 * MIB;
