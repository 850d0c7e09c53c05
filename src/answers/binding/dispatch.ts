// Whether a call that names one member may run another at run time.
import type { Binder } from "./binder.ts";
import { type Entity, holderOf, isCallable, keyOf } from "./project.ts";
import { type Declared, type External, type Instance, instanceOf } from "./values.ts";

function inherits(type: Entity, target: Entity, { hierarchy }: Binder): boolean {
  return hierarchy
    .member(instanceOf(type), target.name, isCallable(target) ? "call" : "value", false)
    .some((value) => value.is === "declared" && value.entity === target);
}

/** The subtypes of the target's owner that do not override it. */
function heirsOf(target: Entity, owner: Entity, binder: Binder): Entity[] {
  return binder.project.once(`heirs ${keyOf(target)}`, () =>
    binder.hierarchy.family(owner).filter((type) => type !== owner && inherits(type, target, binder)),
  );
}

/** With several bases, Python's `super()` goes on to whatever follows in the running object's class. */
function nextInSubclasses(type: Entity, name: string, { hierarchy, project }: Binder): (Entity | undefined)[] {
  return project.once(`super ${name} ${keyOf(type)}`, () =>
    hierarchy
      .family(type)
      .slice(1)
      .map((subclass) => {
        const order = hierarchy.ancestors(subclass).flatMap((value) => (value.is === "instance" ? [value.type] : []));
        return order
          .slice(order.indexOf(type) + 1)
          .find(({ file, members }) => file.named(members ?? -1, name).length > 0);
      }),
  );
}

function hasShapeOf(type: Entity, shape: Entity, { hierarchy }: Binder): boolean {
  const isOpen = hierarchy.ancestors(type).some(({ is }) => is !== "instance");
  const has = ({ name, arity }: Entity) =>
    hierarchy.member(instanceOf(type), name, "value", false).some((value) => {
      if (value.is !== "declared") return isOpen;
      return !type.file.language.embeds || value.entity.arity?.[1] === arity?.[1];
    });
  return hierarchy.declaredMembers(shape).every((member) => member.optional || has(member));
}

/** An interface, or a type that is written out. An object literal is no shape: nothing else can stand in its place. */
const isShape = (type: Entity) => type.kind === "interface" || (type.kind === "object" && !type.value);

/** Whether a receiver of this static type may be an object whose member is the target. */
export function mayDispatch(receiver: Instance, found: Declared | undefined, target: Entity, binder: Binder): boolean {
  const { hierarchy } = binder;
  const { language } = target.file;
  const holder = holderOf(target);
  const owner = hierarchy.ownerOf(target);
  if (!holder || (target.kind === "constructor" && !receiver.super)) return false;
  if (found && language.overloads && (target.static || !language.overloads.overrides(target, found.entity, binder)))
    return false;

  if (language.traits && found && !holder.bases) return false;

  const declaring = found && hierarchy.ownerOf(found.entity);
  if (holder.kind === "extension" && holder.bases) {
    // A trait's method is implemented by the extensions that name the trait, whatever type they extend.
    const isOpen = receiver.type.kind === "interface" || receiver.type.kind === "type parameter";
    const implemented = holder.bases.flatMap((base) => binder.evaluate(base, holder.file));
    if (isOpen && declaring) return implemented.some((base) => base.is === "instance" && base.type === declaring);
    if (!found && (!owner || owner.kind === "type parameter")) return true;
  }
  if (!owner) return !found && language.dynamic === true;
  if (!found && owner === receiver.type) return !receiver.super;

  if (language.structural && declaring && isShape(declaring)) {
    const isPlainClass = receiver.type.kind === "class" && !language.embeds;
    const fits = (type: Entity) =>
      hasShapeOf(type, declaring, binder) && (!isShape(receiver.type) || hasShapeOf(type, receiver.type, binder));
    if (!isPlainClass && owner.kind !== "interface" && (fits(owner) || heirsOf(target, owner, binder).some(fits)))
      return true;
  }
  if (language.embeds || (receiver.exact && found)) return false;
  if (receiver.super)
    return language.name === "python" && nextInSubclasses(receiver.type, target.name, binder).includes(owner);
  const base = (receiver.type.kind === "type parameter" && found?.holder?.type) || receiver.type;
  if (hierarchy.descendsFrom(receiver.type, owner)) return false;
  if (hierarchy.descendsFrom(owner, base)) return true;
  return hierarchy.commonHeirs(owner, base).some((type) => inherits(type, target, binder));
}

/** Whether the target implements an external trait of this name. */
export function implementsTrait(target: Entity, trait: string | undefined, binder: Binder): boolean {
  const { bases = [], file } = holderOf(target) ?? target;
  const traits = file.language.traits ? bases.flatMap((base) => binder.evaluate(base, file)) : [];
  return traits.some((base) => base.is === "external" && base.name === trait);
}

/** Whether an instance of an external type may be an object whose member is the target. */
export function mayImplement(receiver: External, target: Entity, binder: Binder): boolean {
  const { hierarchy } = binder;
  if (!holderOf(target)) return false;
  if (target.file.language.mayStandFor?.(receiver, target, binder)) return true;
  const owner = hierarchy.ownerOf(target);
  if (receiver.exact || !owner || target.file.language.embeds) return false;
  const namesIt = (type: Entity) =>
    hierarchy.ancestors(type).some((base) => base.is === "external" && base.name === receiver.name);
  return namesIt(owner);
}
