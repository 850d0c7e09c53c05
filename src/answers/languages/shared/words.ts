// Tests on names, for the tables that each language keeps.

export const wordSet = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));
export const isCapitalised = (name: string) => /^_*\p{Lu}/u.test(name);
/** Such as `MAX_SIZE`. */
export const isUpperCase = (name: string) => /^_*\p{Lu}[\p{Lu}\d_]+$/u.test(name);
/** A name as a part of a regular expression. */
export const escaped = (name: string) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
