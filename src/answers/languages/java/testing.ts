// What JUnit and TestNG run, and what the JVM calls without naming it.
import type { Testing } from "../../binding/language.ts";

const CALLED_BY_RUNTIME =
  /^(?:toString|equals|hashCode|clone|finalize|compareTo|close|iterator|(?:read|write)(?:Object|Resolve|Replace|External))$/;

export const javaTesting: Testing = {
  isTestFile(file, { hierarchy }) {
    const types = file.entities.filter(({ kind, scope }) => kind === "class" && !file.ownerOf(scope));
    const isAbstract = (name: string) =>
      new RegExp(String.raw`\babstract\s+(?:\w+\s+)*class\s+${name}\b`).test(file.text);
    const hasTests = ({ entities }: typeof file) => entities.some(({ test }) => test);
    // JUnit 3 goes by a base class.
    return types.some(
      (type) =>
        !isAbstract(type.name) &&
        (hasTests(file) ||
          hierarchy
            .ancestors(type)
            .some((base) =>
              base.is === "instance" ? hasTests(base.type.file) : base.is === "external" && base.name === "TestCase",
            )),
    );
  },
  isImplicit: ({ name }) => CALLED_BY_RUNTIME.test(name),
};
