// What JUnit and TestNG run, and what the JVM calls without naming it.
import type { Testing } from "../../binding/language.ts";
import { hasTestClass } from "../shared/test-classes.ts";

const CALLED_BY_RUNTIME =
  /^(?:toString|equals|hashCode|clone|finalize|compareTo|close|iterator|(?:read|write)(?:Object|Resolve|Replace|External))$/;

export const javaTesting: Testing = {
  isTestFile: hasTestClass,
  isImplicit: ({ name }) => CALLED_BY_RUNTIME.test(name),
};
