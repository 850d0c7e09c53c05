import { testCallers } from "./examples.ts";

testCallers({
  "an import under another name, beside a twin": `
    --- tide.ts
    export function rise() {} // <- target rise
    --- bread.ts
    export function rise() {}
    --- a.ts
    import { rise as flood } from "./tide.js";
    import { rise } from "./bread";
    flood(); // <- sure
    rise();`,

  "barrels that pass on, rename and nest": `
    --- sea/tide.ts
    export const rise = () => {}; // <- target rise
    export default rise;
    --- sea/index.ts
    export * from "./tide";
    export { rise as flood, default as swell } from "./tide";
    export * as tide from "./tide";
    --- a.ts
    import { rise, flood, swell, tide } from "./sea";
    import * as sea from "./sea";
    import anyName from "./sea/tide";
    rise(); // <- sure
    flood(); // <- sure
    swell(); // <- sure
    tide.rise(); // <- sure
    sea.flood(); // <- sure
    anyName(); // <- sure
    const { rise: lazy } = await import("./sea");
    lazy(); // <- sure`,

  "tsconfig's paths, through extends and with comments, for each package apart": `
    --- base.json
    { "compilerOptions": { "paths": { "@sea/*": ["./sea/src/*"] } } }
    --- sea/tsconfig.json
    { /* shared */ "extends": "../base.json", }
    --- sea/src/tide.ts
    export function rise() {} // <- target rise
    --- sea/src/a.ts
    import { rise } from "@sea/tide";
    rise(); // <- sure
    --- oven/tsconfig.json
    { "compilerOptions": { "baseUrl": ".", "paths": { "@sea/*": ["src/*"] } } }
    --- oven/src/tide.ts
    export function rise() {}
    --- oven/src/a.ts
    import { rise } from "@sea/tide";
    rise();`,

  "a workspace package whose manifest names built files": `
    --- packages/sea/package.json
    { "name": "@x/sea", "exports": { ".": { "import": "./dist/index.js" }, "./tide": "./dist/tide.js" } }
    --- packages/sea/src/index.ts
    export { rise } from "./tide";
    --- packages/sea/src/tide.ts
    export function rise() {} // <- target rise
    --- packages/app/package.json
    { "name": "app", "dependencies": { "@x/sea": "workspace:*", "yeast": "1" } }
    --- packages/app/a.ts
    import { rise } from "@x/sea";
    import * as tide from "@x/sea/tide";
    import * as yeast from "yeast";
    import * as unknown from "~/bundler/alias";
    rise(); // <- sure
    tide.rise(); // <- sure
    yeast.rise();
    unknown.rise(); // <- possible`,

  CommonJS: `
    --- tide.js
    function rise() {} // <- target rise
    module.exports = { rise };
    --- a.js
    const tide = require("./tide");
    const { rise: flood } = require("./tide");
    tide.rise(); // <- sure
    flood(); // <- sure
    require("./tide").rise(); // <- sure`,

  "methods on a prototype": `
    --- boat.js
    function Boat() {}
    Boat.prototype.sail = function () {}; // <- target sail
    Boat.prototype.go = function () {
      this.sail(); // <- sure
    };
    module.exports = Boat;
    --- a.js
    const Ship = require("./boat");
    new Ship().sail(); // <- sure`,

  "blocks, parameters and patterns shadow": `
    --- a.ts
    export function rise() {} // <- target rise
    function one(rise: () => void) { rise(); }
    function two({ up: rise }: any) { rise(); }
    { const rise = () => {}; rise(); }
    try {} catch (rise) { rise(); }
    rise(); // <- sure
    const text = "rise()"; // rise()
    const keyed = { rise: 1 };`,

  "callbacks, decorators, tags and chained calls": `
    --- a.ts
    function rise(...given: any[]): any {} // <- target rise
    [1].map(rise); // <- sure
    rise(1)(2); // <- sure
    rise(1).then(); // <- sure
    rise?.(); // <- sure
    rise.call(null); // <- sure
    rise\`x\`; // <- sure
    const table = { rise }; // <- sure
    class A {
      @rise() // <- sure
      go() {}
    }
    enum B { one = rise() } // <- sure`,

  "a component in JSX": `
    --- flag.tsx
    export const Flag = memo(() => <b />); // <- target Flag
    --- a.jsx
    import { Flag } from "./flag";
    const one = <Flag />; // <- sure
    const two = <Flag> {/* <- sure */}
    </Flag>;`,

  "this and super through base classes": `
    --- boat.ts
    export class Boat {
      sail() {} // <- target sail
      later = () => this.sail(); // <- sure
    }
    --- a.ts
    import { Boat } from "./boat";
    class Yawl extends Boat {
      go() { [1].forEach(() => this.sail()); } // <- sure
    }
    class Ketch extends Yawl {
      sail() { super.sail(); } // <- sure
      go() { this.sail(); }
    }
    class Kite {
      sail() {}
      go() { this.sail(); }
    }`,

  "a private method": `
    --- a.ts
    class Boat {
      #trim() {} // <- target #trim
      go() { this.#trim(); } // <- sure
    }
    class Kite {
      #trim() {}
      go() { this.#trim(); }
    }`,

  "receivers that are declared, constructed or returned": `
    --- a.ts
    class Boat { sail() {} } // <- target sail
    class Kite { sail() {} }
    declare function hire(): Boat;
    declare function wait(): Promise<Boat>;
    class Dock {
      own = new Boat();
      constructor(readonly given: Boat) {}
    }
    async function use(a: Boat | undefined, all: Boat[], byName: Map<string, Boat>, dock: Dock, kite: Kite, x: any) {
      a?.sail(); // <- sure
      for (const each of all) each.sail(); // <- sure
      all.map((each) => each.sail()); // <- sure
      byName.get("x")!.sail(); // <- sure
      dock.own.sail(); // <- sure
      dock.given.sail(); // <- sure
      (await wait()).sail(); // <- sure
      hire()
        .sail(); // <- sure
      (x as Boat).sail(); // <- sure
      kite.sail();
      x.sail(); // <- possible
    }`,

  "a call through an interface or a base class is possible": `
    --- a.ts
    interface Sails { sail(): void }
    abstract class Craft { abstract sail(): void }
    class Boat extends Craft { sail() {} } // <- target sail
    function use(one: Sails, two: Craft, three: { sail(): void }) {
      one.sail(); // <- possible
      two.sail(); // <- possible
      three.sail(); // <- possible
    }`,

  "methods of built-in types go elsewhere": `
    --- a.ts
    class Stack { push(item: number) {} } // <- target push
    function use(given: number[]) {
      given.push(1);
      const own = [];
      own.push(1);
      "a b".split(" ").push("c");
    }`,

  "a class is constructed and extended": `
    --- a.ts
    export class Boat {} // <- target Boat
    class Yawl extends Boat {} // <- sure
    new Boat(); // <- sure
    let boat: Boat;`,

  "a method of an object literal, also when it is taken out": `
    --- api.ts
    export const api = {
      load() {}, // <- target load
      again() { this.load(); }, // <- sure
    };
    --- a.ts
    import { api } from "./api";
    api.load(); // <- sure
    const { load: get } = api; // <- sure
    get(); // <- sure`,

  "a field that is bound, or filled out of sight": `
    --- a.js
    class Boat {
      sail() {} // <- target sail
      bound = this.sail.bind(this); // <- sure
    }
    new Boat().bound(); // <- sure
    const remote = { sail: null, go() {} };
    Object.assign(remote, methodsOf(new Boat()));
    remote.sail(); // <- possible`,

  "namespaces and their aliases": `
    --- a.ts
    export namespace Sea.Tide {
      export function rise() {} // <- target rise
    }
    --- b.ts
    import { Sea } from "./a";
    import flood = Sea.Tide.rise;
    Sea.Tide.rise(); // <- sure
    flood(); // <- sure`,

  "overload signatures are one function": `
    --- a.ts
    export function rise(a: string): void;
    export function rise(a: number): void;
    export function rise(a: unknown) {} // <- target rise
    rise(1); // <- sure`,

  "scripts share their globals without imports": `
    --- a.js
    function rise() {} // <- target rise
    --- b.js
    rise(); // <- possible
    window.rise(); // <- possible`,

  "a function in a block that is put on the window": `
    --- a.js
    {
      function rise() {} // <- target rise
      window.rise = rise; // <- sure
    }
    --- b.js
    rise(); // <- possible`,

  "a function that is written onto the window": `
    --- a.js
    window.rise = function () {}; // <- target rise
    --- b.js
    rise(); // <- possible`,

  "a component's script is parsed, and its template searched": `
    --- tide.ts
    export function rise() {} // <- target rise
    --- A.vue
    <template><b @click="rise()" /></template> <!-- <- possible -->
    <script setup lang="ts">
    import { rise } from "./tide";
    rise(); // <- sure
    </script>`,

  "instanceof tells the class until the next assignment": `
    --- a.ts
    class Node {}
    class Leaf extends Node { fall() {} } // <- target fall
    function use(node: Node, error: Error, value: unknown) {
      if (node instanceof Leaf) node.fall(); // <- sure
      error instanceof Leaf && error.fall(); // <- sure
      node.fall(); // <- possible
      if (!(value instanceof Leaf)) return;
      value.fall(); // <- sure
      value = find();
      value.fall(); // <- possible
    }`,

  "a callback's parameters have the types that its taker declares": `
    --- a.ts
    class Boat { sail() {} } // <- target sail
    class Kite { sail() {} }
    type Visit = (kite: Kite, boat: Boat) => void;
    declare function each(name: string, visit: Visit): void;
    class Dock { constructor(fill?: (this: Dock, boat: Boat) => void) {} }
    each("x", (kite, boat) => {
      kite.sail();
      boat.sail(); // <- sure
    });
    new Dock(function (boat) { boat.sail(); }); // <- sure
    unknown((boat) => boat.sail()); // <- possible`,

  "valid syntax that the grammar does not know": `
    --- a.ts
    export interface Factory<in out T> {
      <U>(fn: U): U
      // With a name.
      <U>(name: string, fn: U): U
      <
        U,
      >(fn: U, times: number): U
    }
    export interface Source<
      /** What it gives. */
      out T,
    > {
    }
    export function bigint() {} // <- target bigint
    let big: bigint = bigint() // <- sure
    let other: bigint
    --- b.ts
    import { bigint } from "./a"
    bigint() // <- sure`,

  "a definition whose export a syntax error hides keeps its callers": `
    --- a.ts
    function broken() { if (x) {
    export function rise() {} // <- target rise
    --- b.ts
    import { rise } from "./a";
    rise(); // <- possible`,

  "a call with too few arguments for its types, as a test makes on purpose": `
    --- a.ts
    class Boat { sail(to: string) {} } // <- target sail
    // @ts-expect-error
    new Boat().sail(); // <- sure`,
});
