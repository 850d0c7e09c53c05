// Imports, as each toolchain resolves them.
import { testCallers } from "./examples.ts";

testCallers({
  "Python: a stray __init__.py in the root and in src": `
    --- __init__.py
    --- src/__init__.py
    --- src/sea/__init__.py
    --- src/sea/tide.py
    def rise(): pass  # <- target rise
    --- tests/test_tide.py
    from sea.tide import rise
    rise()  # <- sure`,

  "Python: package-dir": `
    --- pyproject.toml
    [tool.setuptools.package-dir]
    sea = "code/marine"
    --- code/marine/tide.py
    def rise(): pass  # <- target rise
    --- use.py
    from sea.tide import rise
    rise()  # <- sure`,

  "Python: pytest's pythonpath": `
    --- pytest.ini
    [pytest]
    pythonpath = deep/lib
    --- deep/lib/tide.py
    def rise(): pass  # <- target rise
    --- tests/test_tide.py
    import tide
    tide.rise()  # <- sure`,

  "Python: __all__, and the last star import wins": `
    --- tide.py
    def rise(): pass  # <- target rise
    --- bread.py
    def rise(): pass
    --- shy.py
    __all__ = ["other"]
    def rise(): pass
    --- a.py
    from bread import *
    from tide import *
    from shy import *
    rise()  # <- sure
    --- b.py
    from tide import *
    from bread import *
    rise()`,

  "Python: a sibling does not capture the standard library inside a package": `
    --- sea/__init__.py
    --- sea/csv.py
    def reader(): pass  # <- target reader
    --- sea/a.py
    import csv
    from . import csv as own
    csv.reader()
    own.reader()  # <- sure`,

  "TypeScript: conditions and patterns of exports and imports": `
    --- package.json
    { "workspaces": ["libs/*"] }
    --- libs/sea/package.json
    { "name": "sea", "imports": { "#own/*": "./parts/*.ts" },
      "exports": { ".": { "browser": "./web.ts", "default": "./parts/tide.ts" }, "./p/*": "./parts/*.ts" } }
    --- libs/sea/parts/tide.ts
    export function rise() {} // <- target rise
    --- libs/sea/web.ts
    export function rise() {}
    --- libs/sea/own.ts
    import { rise } from "#own/tide";
    rise(); // <- sure
    --- app.ts
    import { rise } from "sea";
    import { rise as exact } from "sea/p/tide";
    rise(); // <- possible
    exact(); // <- sure`,

  "TypeScript: two tsconfigs in a folder, each for its own files": `
    --- tsconfig.json
    { "files": [], "references": [{ "path": "./tsconfig.web.json" }, { "path": "./tsconfig.node.json" }] }
    --- tsconfig.web.json
    { "include": ["web"], "compilerOptions": { "paths": { "~/*": ["./web/*"] } } }
    --- tsconfig.node.json
    { "include": ["node"], "compilerOptions": { "paths": { "~/*": ["./node/*"] } } }
    --- web/tide.ts
    export function rise() {} // <- target rise
    --- node/tide.ts
    export function rise() {}
    --- web/a.ts
    import { rise } from "~/tide";
    rise(); // <- sure
    --- node/a.ts
    import { rise } from "~/tide";
    rise();`,

  "TypeScript: moduleSuffixes make each platform's file possible": `
    --- tsconfig.json
    { "compilerOptions": { "moduleSuffixes": [".tv", ""] } }
    --- tide.tv.ts
    export function rise() {} // <- target rise
    --- tide.ts
    export function rise() {}
    --- a.ts
    import { rise } from "./tide";
    rise(); // <- possible`,

  "TypeScript: a package outside the workspaces may only share its name with a dependency": `
    --- package.json
    { "workspaces": ["libs/*"], "dependencies": { "sea": "^1.0.0" } }
    --- old/sea/package.json
    { "name": "sea", "main": "tide.js" }
    --- old/sea/tide.js
    export function rise() {} // <- target rise
    --- a.ts
    import { rise } from "sea";
    rise(); // <- possible`,

  "TypeScript: an import of its own folder, and using shadows": `
    --- sea/index.ts
    export function rise() {} // <- target rise
    --- sea.ts
    export function rise() {}
    --- sea/a.ts
    import { rise } from ".";
    rise(); // <- sure
    function inner() {
      using rise = open();
      rise();
    }`,

  "Rust: a dependency that is renamed in the workspace, and a binary at its own path": `
    --- Cargo.toml
    [workspace]
    members = ["sea", "app"]
    [workspace.dependencies]
    ocean = { package = "sea-core", path = "sea" }
    --- sea/Cargo.toml
    [package]
    name = "sea-core"
    --- sea/src/lib.rs
    pub fn rise() {} // <- target rise
    --- app/Cargo.toml
    [package]
    name = "app"
    [dependencies]
    ocean.workspace = true
    [[bin]]
    name = "go"
    path = "tools/go.rs"
    --- app/tools/go.rs
    mod steps;
    pub use ocean::rise as lift;
    --- app/tools/steps.rs
    fn one() { crate::lift() } // <- sure`,

  "Go: replace": `
    --- app/go.mod
    module example.org/app
    replace example.org/upstream/sea v1.0.0 => ../fork
    --- fork/go.mod
    module example.org/fork
    --- fork/tide/a.go
    package tide
    func Rise() {} // <- target Rise
    --- app/main.go
    package main
    import "example.org/upstream/sea/tide"
    func main() { tide.Rise() } // <- sure`,

  "Java: capitals in a package's name, and overloads across static imports": `
    --- org/Sea/Tide.java
    package org.Sea;
    public class Tide { public static void rise(int a, int b) {} } // <- target rise
    --- org/Sea/Bread.java
    package org.Sea;
    public class Bread { public static void rise(int a) {} }
    --- A.java
    import static org.Sea.Bread.rise;
    import static org.Sea.Tide.rise;
    class A {
      void one() { rise(1); }
      void two() { rise(1, 2); } // <- sure
      void whole() { org.Sea.Tide.rise(1, 2); } // <- sure
    }`,
});
