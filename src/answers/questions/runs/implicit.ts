// Whether code that is not the project's may call a definition: the language, a base from a library, or a framework
// that a decorator has told about it.
import type { Binder } from "../../binding/binder.ts";
import { type Entity, holderOf, isCallable } from "../../binding/entity.ts";
import { entitiesIn } from "../../binding/values.ts";

/** Words of a decorator that keeps the function to call it later, and what the code of such a decorator does. */
const REGISTERS =
  /regist|receiver|listen|subscri|handle|hook|event|signal|command|task|dispatch|connect|validat|serializ|@\w+\.\w+/i;
const KEEPS = /\.(?:append|add|push|set|setdefault|connect|insert)\(|\]\s*=(?!=)|regist/i;
const SERVES =
  /@(?:[\w.]+\.)?(?:route|get|post|put|patch|delete|websocket|\w*(?:Mapping|Controller|view)|Path|Component|Service|Configuration)\b/i;
/** These bases call no method of a subclass, apart from the language's special ones. */
const PLAIN_BASES =
  /^(?:dict|list|set|frozenset|tuple|str|int|float|bytes|NamedTuple|TypedDict|\w*(?:Enum|Flag|Error|Exception|Warning)|Array|Map|Set)$/;

const decoratorsOf = ({ file, range, header, at }: Entity) =>
  file.text.slice(range?.[0] ?? at, Math.max(header?.[0] ?? 0, at));

/** Whether a framework may run it for a request. */
export const isServed = (definition: Entity) =>
  (definition.registered && SERVES.test(decoratorsOf(definition))) ||
  definition.file.language.testing?.isServed?.(definition);

/** A decorator that only wraps a function leaves its calls to the code that names it. */
function isOnlyWrapped(definition: Entity, binder: Binder): boolean {
  const { file, scope } = definition;
  const decorators = decoratorsOf(definition);
  if (!file.language.testing?.decoratorsWrap || REGISTERS.test(decorators)) return false;
  return Array.from(decorators.matchAll(/@(\w+)/g), ([, name = ""]) =>
    binder.bind(["name", name, scope], file, "value"),
  )
    .flatMap(entitiesIn)
    .every(({ file: { text }, range: [start, end] = [0, 0], doc }) => !KEEPS.test(text.slice(doc?.[1] ?? start, end)));
}

/** Whether a type has a base from a library that may call its methods. */
export const hasCallingBase = (type: Entity, { hierarchy }: Binder) =>
  hierarchy
    .ancestors(type)
    .some(
      (base) => base.is !== "instance" && !(base.is === "external" && base.standard && PLAIN_BASES.test(base.name)),
    );

/** `isNamed` says that some code of the project names it, so that it has a purpose besides. */
export function isImplicit(definition: Entity, binder: Binder, isNamed = false): boolean {
  const { kind, name, registered, fixture, file, test, visibility } = definition;
  const { testing } = file.language;
  if (test) return false;
  if (kind === "constructor" || fixture === "automatic" || testing?.isImplicit?.(definition)) return true;
  if (registered && !(isNamed && isOnlyWrapped(definition, binder))) return true;
  if (!holderOf(definition) || !isCallable(definition) || visibility === "package" || definition.confinedTo)
    return false;
  // Where an override must say so, no other method is one.
  if (testing?.marksOverrides && !definition.overrides) return false;
  const owner = binder.hierarchy.ownerOf(definition);
  if (!owner) return true;
  // A library may take any object that has the right methods.
  if (testing?.fitsByShape && !isNamed && !definition.static && !visibility) return true;
  if (testing?.neverOverrides || !hasCallingBase(owner, binder)) return false;
  const extendsBase = () => file.occurrences(name).some(({ receiver }) => receiver && receiver[0] === "super");
  return !(isNamed && visibility === "private") || extendsBase();
}
