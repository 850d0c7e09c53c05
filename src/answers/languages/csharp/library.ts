// What is known of .NET's library: its types, what converts to what, and what its collections and LINQ return.
import type { Binder } from "../../binding/binder.ts";
import { type External, external, instanceOf, isDeclared, type Value } from "../../binding/values.ts";
import { Fit, isSameType } from "../shared/fit.ts";
import type { Gives, Library, Passes } from "../shared/library.ts";
import { overloading } from "../shared/overloads.ts";
import { FUNCTION, INT_LITERAL, ITEMS, only, parametersOf, typeNamed } from "../shared/static-types.ts";
import { wordSet, wordTable } from "../shared/words.ts";
import { CONVERSION } from "./declarations.ts";

export const OF_EVERY_TYPE = wordSet("ToString Equals GetHashCode GetType ReferenceEquals MemberwiseClone");

const KEYWORDS = wordTable({
  bool: "Boolean",
  byte: "Byte",
  sbyte: "SByte",
  char: "Char",
  short: "Int16",
  ushort: "UInt16",
  int: "Int32",
  uint: "UInt32",
  long: "Int64",
  ulong: "UInt64",
  float: "Single",
  double: "Double",
  decimal: "Decimal",
});

const SEQUENCES = "IEnumerable ICollection IReadOnlyCollection";
const LISTS = `${SEQUENCES} IList IReadOnlyList`;
const FRACTIONS = "float double decimal";
const SCALARS = "ValueType IComparable IEquatable IConvertible IFormattable BigInteger";

/** All that each of these types converts to, among the types that are named here. */
const CONVERTS = new Map(
  Object.entries({
    sbyte: `short int long ${FRACTIONS} ${SCALARS}`,
    byte: `short ushort int uint long ulong ${FRACTIONS} ${SCALARS}`,
    short: `int long ${FRACTIONS} ${SCALARS}`,
    "ushort char": `ushort int uint long ulong ${FRACTIONS} ${SCALARS}`,
    int: `long ${FRACTIONS} ${SCALARS}`,
    uint: `long ulong ${FRACTIONS} ${SCALARS}`,
    "long ulong": `${FRACTIONS} ${SCALARS}`,
    float: `double ${SCALARS}`,
    DateTime: `DateTimeOffset ${SCALARS}`,
    "double decimal bool Guid TimeSpan DateTimeOffset BigInteger Enum CancellationToken": SCALARS,
    String: "IEnumerable IComparable IEquatable IConvertible ICloneable ReadOnlySpan",
    array: `${LISTS} Array ICloneable Span ReadOnlySpan Memory ReadOnlyMemory`,
    "List Collection ReadOnlyCollection ArrayList": LISTS,
    "HashSet SortedSet": `${SEQUENCES} ISet IReadOnlySet`,
    "Dictionary SortedDictionary ConcurrentDictionary Hashtable": `${SEQUENCES} IDictionary IReadOnlyDictionary`,
    "IList IDictionary ISet": "IEnumerable ICollection",
    "IReadOnlyList IReadOnlyDictionary Queue Stack": "IEnumerable IReadOnlyCollection",
    "ICollection IReadOnlyCollection IQueryable Array": "IEnumerable",
    "StringWriter StreamWriter": "TextWriter IDisposable",
    "StringReader StreamReader": "TextReader IDisposable",
    "MemoryStream FileStream": "Stream IDisposable",
    "TextWriter TextReader Stream BinaryWriter BinaryReader Task": "IDisposable",
    "Type PropertyInfo FieldInfo MethodBase": "MemberInfo ICustomAttributeProvider",
    "MethodInfo ConstructorInfo": "MethodBase MemberInfo ICustomAttributeProvider",
    CultureInfo: "IFormatProvider ICloneable",
    [`${FUNCTION} Delegate`]: "Delegate",
    "Object IEnumerable StringBuilder Uri Exception Encoding Regex MemberInfo Assembly Version tuple Entry": "Object",
  }).flatMap(([names, to]) => names.split(" ").map((name) => [name, wordSet(to)] as const)),
);
const NAMED = new Set([...CONVERTS].flatMap(([from, to]) => [from, ...to]));
const STRUCTS = wordSet(`${[...KEYWORDS.values()].join(" ")} DateTime DateTimeOffset TimeSpan Guid BigInteger
  CancellationToken tuple Entry`);
const STANDARD = wordSet(`System Action Func Predicate Comparison EventHandler Expression Lazy ValueTask Nullable Tuple
  KeyValuePair IEnumerator IAsyncEnumerable IGrouping ILookup LinkedList ObservableCollection KeyedCollection SortedList
  ConcurrentQueue ConcurrentBag ImmutableArray ImmutableList ImmutableDictionary AsyncLocal ThreadLocal WeakReference
  Console Math Convert Environment File Directory Path Debug Trace Enumerable Activator BitConverter Buffer GC Thread
  Interlocked Monitor StringComparer StringComparison Random Stopwatch`);

/** What a type's name stands for where the project declares none. */
export function libraryType(written: string): External {
  const name = KEYWORDS.get(written) ?? (written === "KeyValuePair" ? "Entry" : written);
  return external("name", name, NAMED.has(name) || STANDARD.has(name));
}

export const isValueType = (type: Value | undefined) =>
  type?.is === "instance"
    ? type.type.finerKind === "struct" || type.type.finerKind === "enum"
    : type?.is === "external" && STRUCTS.has(type.name);

function ofExternal(from: string, to: string): number {
  if (from === "null") return STRUCTS.has(to) ? Fit.no : NAMED.has(to) ? Fit.yes : Fit.maybe;
  if (from === INT_LITERAL) return /^(?:s?byte|u?short|uint|ulong)$/.test(to) ? Fit.yes : ofExternal("int", to);
  if (from === to || CONVERTS.get(from)?.has(to) || (from === ITEMS && to === "IEnumerable")) return Fit.yes;
  if (/^I\p{Lu}\p{Ll}/u.test(from) && !/^I\p{Lu}/u.test(to)) return Fit.no;
  if (from === "lambda") return NAMED.has(to) && to !== "Delegate" ? Fit.no : Fit.maybe;
  if (STRUCTS.has(to) || to === "String") return CONVERTS.has(from) || from === ITEMS ? Fit.no : Fit.maybe;
  return CONVERTS.has(from) && NAMED.has(to) ? Fit.no : Fit.maybe;
}

/** By an `implicit operator` of either type. Undefined if none applies. */
function byOperator(arg: Value, parameter: Value, binder: Binder): number | undefined {
  const operators = [arg, parameter]
    .flatMap((type) =>
      type.is === "instance" ? binder.hierarchy.member(instanceOf(type.type), CONVERSION, "call", false) : [],
    )
    .filter(isDeclared);
  const applies = operators.some(({ entity }) => {
    const [[from], to] = [parametersOf(entity, binder), only(binder.held(entity))];
    const isFrom =
      isSameType(arg, from, true) ||
      (arg.is === "external" && from?.is === "external" && ofExternal(arg.name, from.name) === Fit.yes);
    return isFrom && isSameType(to, parameter, true);
  });
  return applies ? Fit.yes : undefined;
}

function special(arg: Value, parameter: Value, binder: Binder): number | undefined {
  const inner = (type: Value) =>
    type.is === "external" && type.name === "Nullable"
      ? (only(type.args?.[0]) ?? { is: "unknown" as const })
      : undefined;
  const isNull = arg.is === "external" && arg.name === "null";
  if (inner(parameter)) return isNull ? Fit.yes : overloads.fitOf(inner(arg) ?? arg, inner(parameter), binder);
  if (inner(arg))
    return (
      byOperator(arg, parameter, binder) ??
      (isValueType(parameter) || NAMED.has(parameter.is === "external" ? parameter.name : "") ? Fit.no : undefined)
    );
  if (parameter.is === "instance" && isValueType(parameter) && arg.is === "external") {
    if (isNull) return Fit.no;
    if (arg.name === INT_LITERAL && parameter.type.finerKind === "enum") return Fit.maybe;
  }
  return byOperator(arg, parameter, binder);
}

export const overloads = overloading({ ofExternal, special, infersExactly: true });

const OF_OWN_TYPE = "Empty Zero MinValue MaxValue NaN PositiveInfinity NegativeInfinity Now UtcNow Today NewGuid";

/** What a static member such as `Guid.Empty` is: a value of the type that has it. */
export const ownTypeOf = (type: Value, name: string) =>
  type.is === "external" && (STRUCTS.has(type.name) || type.name === "String") && OF_OWN_TYPE.split(" ").includes(name)
    ? typeNamed(type.name)
    : undefined;

/** These cannot be called, so they hide no extension method. */
export const PROPERTIES =
  wordSet(`Name FullName Message Value Values Key Keys Length Current Result PropertyType FieldType
  ParameterType DeclaringType BaseType ReturnType`);

const TAKE_ITEM = `All Any Count Where Select SelectMany First FirstOrDefault Last LastOrDefault Single
  SingleOrDefault OrderBy OrderByDescending ThenBy ThenByDescending GroupBy ToDictionary ToLookup Sum Min Max MinBy
  MaxBy Average SkipWhile TakeWhile DistinctBy ForEach Find FindAll FindIndex FindLast Exists RemoveAll TrueForAll
  ConvertAll Include AnyAsync FirstAsync FirstOrDefaultAsync SingleAsync SingleOrDefaultAsync CountAsync`;

export const library: Library = {
  gives: wordTable<Gives>({
    itself: `ConfigureAwait GetAwaiter AsNoTracking ${OF_OWN_TYPE}`,
    item: `First FirstOrDefault Last LastOrDefault Single SingleOrDefault ElementAt ElementAtOrDefault Find FindLast
      MinBy MaxBy Current`,
    items: `Where OrderBy OrderByDescending ThenBy ThenByDescending Skip SkipWhile Take TakeWhile Distinct DistinctBy
      Reverse Except Intersect AsEnumerable AsQueryable AsReadOnly FindAll GetRange GetEnumerator ToHashSet Include`,
    content: "Value Result GetResult GetValueOrDefault GetOrAdd Peek Pop Dequeue",
    contents: "Values",
    key: "Key",
    keys: "Keys",
    list: "ToList",
    array: "ToArray",
    results: "Select ConvertAll",
    flattened: "SelectMany",
    "typed items": "Cast OfType",
    "type argument":
      "GetService GetRequiredService CreateInstance Deserialize DeserializeObject IsType IsAssignableFrom",
  }),
  passes: wordTable<Passes>({ item: TAKE_ITEM }),
  returns: wordTable({
    String: `ToString Substring Trim TrimStart TrimEnd ToLower ToUpper ToLowerInvariant ToUpperInvariant Format PadLeft
      PadRight ReadLine ReadToEnd GetString Name FullName Message NewLine ToBase64String`,
    int: "GetHashCode Count IndexOf LastIndexOf CompareTo Compare ToInt32",
    bool: `Equals ReferenceEquals Any All Contains ContainsKey StartsWith EndsWith HasValue IsNullOrEmpty TryGetValue
      ToBoolean`,
    long: "ToInt64 Ticks",
    double: "ToDouble",
    Type: `GetType PropertyType FieldType ParameterType DeclaringType BaseType ReturnType GetElementType
      GetGenericTypeDefinition MakeGenericType`,
    CultureInfo: "InvariantCulture CurrentCulture",
  }),
  ofEveryType: OF_EVERY_TYPE,
};

const MEMBERS =
  wordSet(`Add AddRange Append AppendLine Clear Clone Close Concat CopyTo Dispose Flush GetValue Insert Join
  Length Parse Read Remove RemoveAt Replace SetValue Sort Split Union Write WriteLine Invoke Push Enqueue TryAdd Zip`);

/** Whether some type of the library is likely to have a member of this name, which would hide an extension method. */
export const isOfLibrary = (name: string) =>
  MEMBERS.has(name) || library.gives.has(name) || library.passes.has(name) || library.returns.has(name);
