// What JUnit, kotlin.test and Kotest run, and what Kotlin calls without naming it.
import type { Testing } from "../../binding/language.ts";
import type { Declaration } from "../../facts/facts.ts";

const TEST = /Test$|^Test(?:Factory|Template)$/;
const SET_UP = /^(?:Before|After)(?:Each|All|Class|Test)?$/;
/** Annotations that only the compiler reads. */
const INERT = /^(?:Jvm\w+|Suppress\w*|Deprecated|Throws|OptIn|Volatile|Synchronized|PublishedApi|Experimental\w+)$/;

/** What a declaration's annotations say of who calls it. */
export function annotationFlags(names: string[]): Partial<Declaration> {
  return {
    ...(names.some((name) => !INERT.test(name)) && { registered: true }),
    ...(names.some((name) => TEST.test(name) && !SET_UP.test(name)) && { test: true }),
    ...(names.some((name) => SET_UP.test(name)) && { fixture: "automatic" }),
  };
}

export const testing: Testing = {
  isImplicit: ({ file, header: [start] = [0, 0], at, name }) =>
    /^(?:toString|equals|hashCode|compareTo|invoke|iterator)$/.test(name) ||
    /\boperator\b/.test(file.text.slice(start, at)),
};
