// Whether a call that names one member may run another at run time. These are the rules that several languages share;
// a language's `Dispatch` puts its own together from them.
import type { Binder } from "./binder.ts";
import { type Entity, holderOf, isCallable, keyOf } from "./entity.ts";
import { type Declared, type External, entitiesIn, type Instance, instanceOf } from "./values.ts";

function inherits(type: Entity, target: Entity, { hierarchy }: Binder): boolean {
  return entitiesIn(
    hierarchy.member(instanceOf(type), target.name, isCallable(target) ? "call" : "value", false),
  ).includes(target);
}

/** The subtypes of the target's owner that do not override it. */
function heirsOf(target: Entity, owner: Entity, binder: Binder): Entity[] {
  return binder.project.once(`heirs ${keyOf(target)}`, () =>
    binder.hierarchy.family(owner).filter((type) => type !== owner && inherits(type, target, binder)),
  );
}

/** The target overrides what was found, in a subtype of the receiver's type or in a base of such a subtype. */
export function byInheritance(
  receiver: Instance,
  found: Declared | undefined,
  target: Entity,
  binder: Binder,
): boolean {
  const { hierarchy } = binder;
  const owner = hierarchy.ownerOf(target);
  const overloads = target.file.language.dispatch?.overloads;
  if (!owner || (found && overloads && (target.static || !overloads.overrides(target, found.entity, binder))))
    return false;
  if (!found && owner === receiver.type) return !receiver.super;
  if (receiver.super || (receiver.exact && found)) return false;
  const base = (receiver.type.kind === "type parameter" && found?.holder?.type) || receiver.type;
  if (hierarchy.descendsFrom(receiver.type, owner)) return false;
  if (hierarchy.descendsFrom(owner, base)) return true;
  return hierarchy.commonHeirs(owner, base).some((type) => inherits(type, target, binder));
}

/** An interface, or a type that is written out. An object literal is no shape: nothing else can stand in its place. */
export const isShape = (type: Entity) => type.kind === "interface" || (type.kind === "object" && !type.value);

/** What was found belongs to a shape, and the target's type has all members of that shape without saying so. */
export function byShape(
  receiver: Instance,
  found: Declared | undefined,
  target: Entity,
  binder: Binder,
  isLike: (member: Entity, wanted: Entity) => boolean = () => true,
): boolean {
  const { hierarchy } = binder;
  const owner = hierarchy.ownerOf(target);
  const shape = found && hierarchy.ownerOf(found.entity);
  if (!owner || !shape || !isShape(shape) || owner.kind === "interface") return false;
  function hasShapeOf(type: Entity, wanted: Entity): boolean {
    const has = (member: Entity) =>
      hierarchy
        .member(instanceOf(type), member.name, "value", false)
        .some((value) => (value.is === "declared" ? isLike(value.entity, member) : hierarchy.hasOutsideBase(type)));
    return hierarchy.declaredMembers(wanted).every((member) => member.optional || has(member));
  }
  const fits = (type: Entity) =>
    hasShapeOf(type, shape) && (!isShape(receiver.type) || hasShapeOf(type, receiver.type));
  return fits(owner) || heirsOf(target, owner, binder).some(fits);
}

/** The target's class names the external receiver's type as a base. */
export function byExternalBase({ receiver }: External, target: Entity, { hierarchy }: Binder): boolean {
  const owner = hierarchy.ownerOf(target);
  if (!receiver || receiver.exact || !owner) return false;
  return hierarchy.ancestors(owner).some((base) => base.is === "external" && base.name === receiver.name);
}

/** Whether a receiver of this static type, in which `found` was found, may be an object whose member is the target. */
export function mayDispatch(receiver: Instance, found: Declared | undefined, target: Entity, binder: Binder): boolean {
  const { dispatch } = target.file.language;
  const mayConstruct = receiver.super || (receiver.self && dispatch?.constructsLate);
  if (!holderOf(target) || (target.kind === "constructor" && !mayConstruct)) return false;
  return (dispatch?.mayRun ?? byInheritance)(receiver, found, target, binder);
}

/** Whether a member of something external may be the target. */
export function mayImplement(member: External, target: Entity, binder: Binder): boolean {
  return (
    !!holderOf(target) && (target.file.language.dispatch?.externalMayRun ?? byExternalBase)(member, target, binder)
  );
}

/** Whether `member` overrides or implements `base`. */
export function overrides(member: Entity, base: Entity, binder: Binder): boolean {
  const { hierarchy } = binder;
  const [own, type] = [hierarchy.ownerOf(member), hierarchy.ownerOf(base)];
  if (!type || own === type || member.name !== base.name || member.file.language.family !== base.file.language.family)
    return false;
  const receiver = instanceOf(type);
  return mayDispatch(
    receiver,
    { is: "declared", entity: base, receiver, holder: receiver, virtual: true },
    member,
    binder,
  );
}
