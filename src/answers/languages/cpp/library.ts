// What is known of the built-in types, of C's library and of `std`: enough to follow a pointer or a container to the
// project's own type inside it.

import { builtin, type External, UNKNOWN_VALUE, type Value } from "../../binding/values.ts";
import type { Part } from "../../facts/terms.ts";
import { POINTER } from "../c/walk.ts";
import { OPERATOR } from "../shared/static-types.ts";
import { wordSet } from "../shared/words.ts";

const OF_C = wordSet(`abort abs accept access assert atoi bind calloc clock close connect errno exit fclose fflush fopen
  fprintf fputs fread free fstat fwrite getenv kill link listen log malloc memcmp memcpy memmove memset mkdir open perror
  pipe poll printf puts rand read realloc recv remove rename select send shutdown signal sleep snprintf socket sprintf
  sscanf stat stderr stdin stdout strchr strcmp strcpy strdup strerror strlen strncmp strncpy strstr sync system time
  unlink wait write FILE DIR va_list time_t off_t pid_t mode_t timespec timeval tm`);
const SEQUENCES = wordSet(`array deque forward_list initializer_list list multiset priority_queue queue set span stack
  unordered_multiset unordered_set vector`);
const MAPS = wordSet("map multimap unordered_map unordered_multimap");
const POINTERS = wordSet(`${POINTER} auto_ptr iterator optional shared_ptr unique_ptr`);
const OTHERS = wordSet(`cerr cout endl exception function ifstream istream make_pair max min move mutex ofstream ostream
  ostringstream pair string string_view stringstream weak_ptr`);
const PLAIN_NUMBER = /^(?:(?:unsigned|short|long|char|int|bool|float|double) ?)+$/;
const NUMBER = /^(?:zero|number|s?size_t|ptrdiff_t|off_t|time_t|u?int(?:\d+|ptr|max)_t)$/;
const NAMESPACES = wordSet("std chrono filesystem pmr tr1");

export const isOfLibraryC = (name: string) => OF_C.has(name);
export const isOfStd = (name: string) =>
  SEQUENCES.has(name) || MAPS.has(name) || OTHERS.has(name) || (POINTERS.has(name) && name !== "iterator");
export const isPlainNumber = ({ name, standard }: External) => standard && PLAIN_NUMBER.test(name);
export const isNumber = (type: External) => isPlainNumber(type) || NUMBER.test(type.name);

const argument = ({ args }: External, at: number) => args?.[at] ?? UNKNOWN_VALUE;

function itemOf(container: External): Value[] {
  if (MAPS.has(container.name)) return [builtin("pair", argument(container, 0), argument(container, 1))];
  if (container.name === "string") return [builtin("char")];
  return SEQUENCES.has(container.name) || container.name === POINTER ? argument(container, 0) : UNKNOWN_VALUE;
}

export function partOfExternal(whole: External, part: Part): Value[] {
  if (whole.form !== "instance" || !whole.standard) return UNKNOWN_VALUE;
  if (part === "inner") return POINTERS.has(whole.name) ? argument(whole, 0) : UNKNOWN_VALUE;
  if (typeof part === "number") return /^(?:pair|tuple)$/.test(whole.name) ? argument(whole, part) : UNKNOWN_VALUE;
  return part === "index" && MAPS.has(whole.name) ? argument(whole, 1) : itemOf(whole);
}

export function heldByExternal({ name, receiver }: External): Value[] | undefined {
  return receiver?.name === "pair" ? argument(receiver, name === "first" ? 0 : 1) : undefined;
}

/** A type that `std` works out, such as `decay_t<T>` or `vector<T>::value_type`, may be one of the project's. */
export function instanceOfExternal(type: External, args: Value[][], exact: boolean): Value[] | undefined {
  const isWorkedOut = (type.of && !NAMESPACES.has(type.of)) || (args.length > 0 && /_t$|wrapper$/.test(type.name));
  if (isWorkedOut || type.form === "instance" || type.receiver) return UNKNOWN_VALUE;
  return [{ ...type, form: "instance", args, exact }];
}

function arithmetic(operator: string, [left = [], right = []]: Value[][]): Value[] | undefined {
  const [a, b] = [left, right].map(([only, other]) => (only?.is === "external" && !other ? only : undefined));
  if (a && isNumber(a) && b && isNumber(b))
    return [builtin(a.name === b.name && /^(?:int|double)$/.test(a.name) ? a.name : "number")];
  if (a?.name === POINTER && (operator === "+" || (b && isNumber(b)))) return left;
  return operator === "+" && (a?.name === "string" || b?.name === "string") ? [builtin("string")] : undefined;
}

export function externalResult({ name, standard, receiver }: External, args: () => Value[][]): Value[] | undefined {
  if (!standard) return undefined;
  if (!receiver) {
    if (/^(?:move|forward|min|max)$/.test(name)) return args()[0];
    if (name === "strlen") return [builtin("size_t")];
    return /^(?:to_)?string$/.test(name) ? [builtin("string")] : undefined;
  }
  if (receiver.name === OPERATOR) return arithmetic(name, args());
  const isText = /^string(?:_view)?$/.test(receiver.name);
  if (/^(?:size|length)$/.test(name)) return [builtin("size_t")];
  if (name === "empty") return [builtin("bool")];
  if (name === "str") return [builtin("string")];
  if (/^(?:c_str|data)$/.test(name)) return [builtin(POINTER, itemOf(receiver))];
  if (isText) return /^(?:substr|append)$/.test(name) ? [receiver] : undefined;
  if (/^(?:get|release)$/.test(name) && /_ptr$/.test(receiver.name)) return [builtin(POINTER, argument(receiver, 0))];
  if (name === "lock" && receiver.name === "weak_ptr") return [builtin("shared_ptr", argument(receiver, 0))];
  if (/^(?:value|load)$/.test(name) && /^(?:optional|atomic)$/.test(receiver.name)) return argument(receiver, 0);
  if (name === "at") return partOfExternal(receiver, "index");
  if (/^(?:front|back|top)$/.test(name)) return itemOf(receiver);
  return /^(?:c?r?(?:begin|end)|find|(?:lower|upper)_bound)$/.test(name)
    ? [builtin("iterator", itemOf(receiver))]
    : undefined;
}
