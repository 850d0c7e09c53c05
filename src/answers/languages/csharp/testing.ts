// What xUnit, NUnit and MSTest run, and what C# calls without naming it.
import type { Testing } from "../../binding/language.ts";
import type { Declaration } from "../../facts/facts.ts";
import { hasTestClass } from "../shared/test-classes.ts";
import { wordSet } from "../shared/words.ts";

const TEST = /(?:Fact|Theory|TestMethod)$|^Test(?:Case|CaseSource)?$/;
const SET_UP = /^(?:OneTime|TestFixture)?(?:SetUp|TearDown)$|^(?:Test|Class|Assembly)(?:Initialize|Cleanup)$/;
/** Attributes that only the compiler and its analysers read. */
const INERT = /^(?:Obsolete|SuppressMessage|MethodImpl|Pure|Conditional|CLSCompliant|Flags|Debugger\w+|\w*Null\w*)$/;
/** The members that `foreach`, `using`, `await`, deconstruction, initialisers and queries call. */
const BY_PATTERN = wordSet(`GetEnumerator GetAsyncEnumerator MoveNext MoveNextAsync Current Dispose DisposeAsync
  GetAwaiter GetResult IsCompleted OnCompleted Deconstruct Add Select SelectMany Where Slice Length Count
  GetPinnableReference ToString Equals GetHashCode Invoke InvokeAsync`);

/** What a declaration's attributes say of who calls it. */
export function attributeFlags(written: string[]): Partial<Declaration> {
  const names = written.map((name) => name.replace(/Attribute$/, ""));
  return {
    ...(names.some((name) => !INERT.test(name)) && { registered: true }),
    ...(names.some((name) => TEST.test(name)) && { test: true }),
    ...(names.some((name) => SET_UP.test(name)) && { fixture: "automatic" }),
  };
}

export const testing: Testing = {
  isTestFile: hasTestClass,
  // An operator, an indexer and a static constructor have no plain name. An initialiser runs as its class is made.
  isImplicit: ({ name, kind, file, range = [0, 0] }) =>
    BY_PATTERN.has(name) || /[ ~[]/.test(name) || (kind === "property" && /\}\s*=[^>]/.test(file.text.slice(...range))),
};
