// What JUnit, kotlin.test and Kotest run, and what Kotlin calls without naming it.
import type { Testing } from "../../binding/language.ts";
import type { Declaration } from "../../facts/facts.ts";
import type { Node } from "../../syntax/tree.ts";
import { JVM, packageOf } from "../shared/jvm-packages.ts";
import { hasTestClass } from "../shared/test-classes.ts";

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

/** Whether a class extends one of the styles of Kotest or Spek, whose tests are lambdas and not methods. */
export const isSpec = (node: Node) =>
  /^(?:\w+Spec|Spek)\(/.test(node.first("delegation_specifiers")?.text ?? "") &&
  /^import .*\b(?:kotest|spek)/m.test(node.source);

export const testing: Testing = {
  isTestFile: hasTestClass,
  marksOverrides: true,

  // An operator outside any class is used by its sign, in whatever file has its package in scope.
  loads(file, { project }) {
    const imported = new Set([
      file.outline.package ?? "",
      ...(file.text.match(/(?<=^import )[\w.]+(?=\.[\w*])/gm) ?? []),
    ]);
    const declaring = project.codeWith("operator", JVM, /^(?:\w+ )*operator /m);
    return declaring.filter((each) => each !== file && imported.has(packageOf(each, project)));
  },

  // A companion and the initialiser of a property run as their class is made.
  isImplicit({ file, header: [start, end] = [0, 0], at, name, kind, scope, members }) {
    const modifiers = file.text.slice(start, at);
    if (kind === "property") return /=\s*$/.test(file.text.slice(at, end));
    if (/\bcompanion\b/.test(modifiers) && scope !== members) return true;
    return /^(?:toString|equals|hashCode|compareTo|invoke|iterator)$/.test(name) || /\boperator\b/.test(modifiers);
  },
};
