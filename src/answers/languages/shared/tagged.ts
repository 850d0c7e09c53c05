// A language in which nothing is bound. A tags query finds its definitions, and every other name is a possible use.
//
// tag-definitions.ts lists the captures that describe a definition, and tag-uses.ts those that describe other names.
import type { Binder } from "../../binding/binder.ts";
import { type Entity, isType } from "../../binding/entity.ts";
import type { Language } from "../../binding/language.ts";
import { declared, UNKNOWN_VALUE, type Value } from "../../binding/values.ts";
import type { Builder } from "../../facts/builder.ts";
import type { Reader } from "../../facts/extract.ts";
import type { GrammarName } from "../../syntax/grammars.ts";
import type { Tree } from "../../syntax/tree.ts";
import { type Definition, Definitions, definitionsIn } from "./tag-definitions.ts";
import { recordUses } from "./tag-uses.ts";
import { escaped, isCapitalised } from "./words.ts";

/** What a query cannot say of a language. */
export interface Dialect extends Pick<Reader, "code"> {
  /** Finds the names in a piece of code. It must have the flag `g`. */
  names?: RegExp;
  /** Mends what the query found. They come in the order of the source. */
  refine?(definitions: Definition[], tree: Tree): Definition[];
  /** Where a subclass inherits its constructors: their name, and the word that calls one, if that is another. */
  constructors?: { name: string; calledAs?: string };
}

const NAMES = /[\p{L}_$][\p{L}\p{N}_$]*/gu;

function lowerTags(tree: Tree, facts: Builder, { names = NAMES, refine, constructors }: Dialect): void {
  const found = definitionsIn(tree, names);
  const definitions = new Definitions(refine?.(found, tree) ?? found, facts);
  recordUses(tree, definitions, facts, names, constructors?.name);
}

const byName = (name: string): Value => ({ is: "unknown", name, because: "name" });

export function unboundLanguage(name: string, family = name): Language {
  return {
    name,
    family,
    lookup: { undeclared: (word) => [byName(word)] },
    modules: { resolve: () => UNKNOWN_VALUE, member: () => [] },
    members: { of: (_, word) => [byName(word)] },
  };
}

/** Follows bases by their names, only so that constructing a subclass is a possible call of what it inherits. */
function withInheritedConstructors(language: Language, constructors: NonNullable<Dialect["constructors"]>): Language {
  function typesNamed(name: string, { project }: Binder): Entity[] {
    const declaration = new RegExp(
      String.raw`\b(?:class|module|protocol|struct|enum|actor)\s+[\w:]*\b${escaped(name)}\b`,
    );
    const files = project.codeWith(name, language.family, declaration);
    return files.flatMap((file) => file.entitiesNamed(name).filter((entity) => entity.range && isType(entity)));
  }

  function constructed(receiver: Value, word: string, isCall: boolean, binder: Binder): Entity[] {
    const { hierarchy } = binder;
    if (receiver.is !== "instance")
      return isCall && isCapitalised(word)
        ? typesNamed(word, binder).flatMap((type) => hierarchy.ancestorTypes(type))
        : [];
    const own = receiver.super ? [] : receiver.exact ? [receiver.type] : hierarchy.family(receiver.type);
    return [...own, ...hierarchy.ancestorTypes(receiver.type)];
  }

  return {
    ...language,
    lookup: {
      ...language.lookup,
      spellings: ({ kind }) => (kind === "constructor" && constructors.calledAs ? [constructors.calledAs] : []),
    },
    modules: { ...language.modules, resolve: (name, _, binder) => typesNamed(name, binder).map(declared) },
    members: {
      of(receiver, word, space, binder) {
        const names = constructed(receiver, word, space === "call", binder).map(({ name }) => name);
        // An outside base has the constructor then. The empty name is that of no definition.
        return [...new Set([receiver.is === "instance" ? "" : word, ...names])].map(byName);
      },
    },
    // A base that was found by its name is a guess, so no override is sure.
    dispatch: { mayRun: () => false },
  };
}

export function taggedLanguage(
  grammar: GrammarName,
  tags: string,
  family: string = grammar,
  dialect: Dialect = {},
): { language: Language; reader: Reader } {
  const plain = unboundLanguage(grammar, family);
  return {
    language: dialect.constructors ? withInheritedConstructors(plain, dialect.constructors) : plain,
    reader: { id: grammar, grammar, tags, code: dialect.code, lower: (tree, facts) => lowerTags(tree, facts, dialect) },
  };
}
