// What is known of the types of Java's library, which Kotlin uses too.
import { Fit } from "./fit.ts";

export const BOXES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    Byte: "byte",
    Short: "short",
    Integer: "int",
    Long: "long",
    Float: "float",
    Double: "double",
    Character: "char",
    Boolean: "boolean",
  }),
);
export const PRIMITIVES: ReadonlySet<string> = new Set(BOXES.values());
const SUPERTYPES = new Map(
  Object.entries({
    "String StringBuilder StringBuffer": "CharSequence Comparable Serializable Appendable",
    "Byte Short Integer Long Float Double BigDecimal BigInteger": "Number Comparable Serializable",
    "Character Boolean Class array": "Comparable Serializable Type Cloneable AnnotatedElement",
    "ArrayList LinkedList": "List Collection Iterable Serializable",
    "HashSet LinkedHashSet TreeSet": "Set Collection Iterable Serializable SortedSet NavigableSet",
    "List Set Queue": "Collection Iterable",
    Collection: "Iterable",
    "HashMap LinkedHashMap": "Map HashMap Serializable",
    "Map Iterable Iterator Object CharSequence Number Type Reader Writer InputStream OutputStream":
      "Closeable AutoCloseable Appendable",
    "Closeable AutoCloseable Runnable Comparable Serializable Cloneable": "AutoCloseable",
    "Enum Throwable": "Comparable Serializable",
    "File Path URL URI Charset Locale Date": "Comparable Serializable Iterable",
  }).flatMap(([names, above]) => names.split(" ").map((name) => [name, above.split(" ")] as const)),
);

const isFinal = (name: string) => name === "String" || name === "Class" || name === "array" || BOXES.has(name);

/** Between two classes, neither of which is a primitive type. */
export function fitOfClass(from: string, to: string): number {
  if (from === "lambda") return to === "Object" || isFinal(to) ? Fit.no : Fit.maybe;
  if (from === to || from === "null" || to === "Object") return Fit.yes;
  const above = SUPERTYPES.get(from);
  if (above) return above.includes(to) ? Fit.yes : Fit.no;
  return isFinal(to) ? Fit.no : Fit.maybe;
}
