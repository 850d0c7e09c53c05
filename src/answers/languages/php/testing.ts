// What PHPUnit and Pest run, and what PHP calls without naming it.
import type { Testing } from "../../binding/language.ts";
import type { Declaration } from "../../facts/facts.ts";

const HOOK = /^(?:setUp|tearDown)(?:BeforeClass|AfterClass)?$|^assert(?:Pre|Post)Conditions$/;

/** `marks` are the names of a method's attributes and doc tags. */
export function testRoleOf(method: string, className: string, marks: string[]): Partial<Declaration> {
  if (marks.some((mark) => /^test$/i.test(mark)) || (/^test/.test(method) && /Test(?:Case)?$/.test(className)))
    return { test: true };
  const isHook = marks.some((mark) => /^(?:before|after)(?:Class)?$/i.test(mark));
  return isHook || (HOOK.test(method) && /Test/.test(className)) ? { fixture: "automatic" } : {};
}

export const phpTesting: Testing = {};
