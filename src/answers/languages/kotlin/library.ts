// What is known of Kotlin's library: its types, under Java's names, and what its functions return and pass to lambdas.
import { type External, external, type Value } from "../../binding/values.ts";
import { Fit } from "../shared/fit.ts";
import { BOXES, fitOfClass, PRIMITIVES } from "../shared/jvm-types.ts";
import type { Gives, Library, Passes } from "../shared/library.ts";
import { overloading } from "../shared/overloads.ts";
import { FUNCTION, FUNCTION_ON, INT_LITERAL, ITEMS } from "../shared/static-types.ts";
import { wordSet, wordTable } from "../shared/words.ts";

export const OF_EVERY_TYPE = wordSet("toString equals hashCode");

const JAVA_NAMES = wordTable({
  Object: "Any",
  array: "Array",
  boolean: "Boolean",
  byte: "Byte",
  char: "Char",
  double: "Double",
  float: "Float",
  int: "Int",
  long: "Long",
  short: "Short",
  Collection: "MutableCollection",
  Entry: "MutableEntry",
  Iterable: "MutableIterable",
  Iterator: "MutableIterator",
  List: "MutableList",
  Map: "MutableMap",
  Set: "MutableSet",
});
const STANDARD = wordSet(`String CharSequence StringBuilder Appendable Number Unit Nothing Comparable Comparator Enum
  Lazy Collection Entry Iterable Iterator List Map Set Sequence ArrayList ArrayDeque HashMap HashSet LinkedHashMap
  LinkedHashSet Pair Triple Result Regex IntRange Throwable Exception Class Thread System Math Runnable
  IllegalArgumentException IllegalStateException RuntimeException BooleanArray ByteArray CharArray DoubleArray
  FloatArray IntArray LongArray ShortArray`);

/** The type of the items of `IntArray` and its like. */
export const primitiveOfArray = (name: string) => JAVA_NAMES.get(/^(\w+)Array$/.exec(name)?.[1] ?? "");

/** What a name stands for that the project does not declare. */
export function outsider(name: string, inPackage?: string): External {
  const isStandard =
    inPackage === undefined
      ? JAVA_NAMES.has(name) || STANDARD.has(name) || isOfLibrary(name)
      : /^(?:kotlin|javax?)\b/.test(inPackage);
  return external("name", (isStandard && JAVA_NAMES.get(name)) || name, isStandard);
}

const isFunction = (name: string) => name === FUNCTION || name === FUNCTION_ON;

function ofExternal(given: string, wanted: string): number {
  const [from, to] = [BOXES.get(given) ?? given, BOXES.get(wanted) ?? wanted];
  if (from === INT_LITERAL) return /^(?:byte|short|long)$/.test(to) ? Fit.yes : ofExternal("int", to);
  if (from === to || from === "null") return Fit.yes;
  if (PRIMITIVES.has(from)) return /^(?:Number|Comparable|Serializable)$/.test(to) ? Fit.yes : Fit.no;
  if (isFunction(to)) return isFunction(from) ? Fit.yes : /^K?Function|^Runnable$/.test(from) ? Fit.maybe : Fit.no;
  // The companion of a library's class is not told from the class.
  if (PRIMITIVES.has(to) || to === "Companion") return to === "Companion" ? Fit.maybe : Fit.no;
  if (from === "lambda" && STANDARD.has(to) && !/^(?:Runnable|Comparator)$/.test(to)) return Fit.no;
  if (from === ITEMS) return to === "String" ? Fit.no : Fit.maybe;
  return fitOfClass(isFunction(from) ? "lambda" : from, to);
}

/** A function can be passed for an interface with one method. */
const special = (arg: Value, parameter: Value) =>
  arg.is === "external" && isFunction(arg.name) && parameter.is === "instance" && parameter.type.kind === "interface"
    ? Fit.maybe
    : undefined;

export const overloads = overloading({ ofExternal, special, impliesParameter: true });

const TAKE_ITEM = `all any associate associateBy associateWith count distinctBy dropLastWhile dropWhile filter
  filterNot filterTo find findLast first firstNotNullOfOrNull firstOrNull flatMap flatMapTo forEach groupBy
  indexOfFirst indexOfLast joinTo joinToString last lastOrNull map mapKeys mapNotNull mapNotNullTo mapTo mapValues
  maxBy maxByOrNull maxOf maxOfOrNull minBy minByOrNull minOf minOfOrNull none onEach partition removeAll removeIf
  retainAll single singleOrNull sortBy sortedBy sortedByDescending sumBy sumOf takeLastWhile takeWhile`;

export const library: Library = {
  gives: wordTable<Gives>({
    itself: "also apply takeIf takeUnless orEmpty onEach ifEmpty",
    item: `first firstOrNull last lastOrNull single singleOrNull find findLast elementAt maxByOrNull minByOrNull next
      peek poll pop removeAt removeFirst removeLast removeFirstOrNull removeLastOrNull`,
    items: `asIterable asList asReversed asSequence distinct distinctBy entries filterNotNull iterator sorted sortedBy
      sortedByDescending sortedWith subList toMutableSet toSet`,
    some: `drop dropLast dropLastWhile dropWhile filter filterKeys filterNot filterValues reversed take takeLast
      takeWhile`,
    content: "get getOrDefault getOrElse getOrNull getOrPut getOrThrow getValue second value computeIfAbsent",
    contents: "values",
    key: "key",
    keys: "keys",
    list: "toList toMutableList",
    array: "toTypedArray",
    result: "let run with use lazy synchronized withLock firstNotNullOfOrNull",
    results: "map mapIndexed mapNotNull",
    flattened: "flatMap",
    "typed items": "filterIsInstance emptyList emptySet",
    "type argument": "assertIs assertFailsWith mock mockk",
    argument: "requireNotNull checkNotNull assertNotNull",
    arguments:
      "listOf listOfNotNull mutableListOf arrayListOf setOf mutableSetOf hashSetOf linkedSetOf sequenceOf arrayOf",
    map: "mapOf mutableMapOf hashMapOf linkedMapOf emptyMap",
    pair: "to",
  }),
  passes: wordTable<Passes>({
    item: TAKE_ITEM,
    "item second": "forEachIndexed mapIndexed filterIndexed flatMapIndexed fold",
    receiver: "also let takeIf takeUnless use",
    "receiver as this": "apply run runCatching",
    "argument as this": "with",
    nothing: `lazy synchronized withLock require requireNotNull check checkNotNull getOrPut getOrElse ifEmpty ifBlank
      thread assert assertFails assertFailsWith assertThrows Runnable`,
  }),
  returns: wordTable({
    String: `toString joinToString buildString substring substringAfter substringAfterLast substringBefore
      substringBeforeLast trim trimStart trimEnd trimIndent trimMargin lowercase uppercase replace removePrefix
      removeSuffix format padStart padEnd message simpleName`,
    int: "hashCode size length count indexOf lastIndexOf indexOfFirst lastIndex toInt compareTo ordinal code",
    long: "toLong currentTimeMillis nanoTime",
    boolean:
      "equals isEmpty isNotEmpty isBlank isNullOrEmpty any all none contains containsKey startsWith endsWith hasNext",
    double: "toDouble",
    float: "toFloat",
    byte: "toByte",
    char: "toChar",
    Nothing: "error TODO",
  }),
  ofEveryType: OF_EVERY_TYPE,
};

const OTHERS = wordSet(`add addAll append appendLine buildList buildMap buildSet clear close copyOf flatten flush
  insert invoke minus plus print println put putAll read reduce remove repeat set sort split sum toMap toMutableMap
  until write zip`);

/** Whether the library has a member or a function of this name, which may be meant in the place of the project's. */
export const isOfLibrary = (name: string) =>
  OTHERS.has(name) || library.gives.has(name) || library.passes.has(name) || library.returns.has(name);
