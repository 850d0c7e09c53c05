// The rules of Windows and macOS, with those platforms' facts injected.
import { posix, win32 } from "node:path";
import { expect, test } from "@jest/globals";
import { usualCacheFolder } from "../../src/workspace/cache-folder.ts";
import { isRefused, isWithin, relativeTo } from "../../src/workspace/root.ts";

test.each([
  ["linux", { HOME: "/home/ann" }, "/home/ann/.cache/pi-codegraphcontext"],
  ["linux", { HOME: "/home/ann", XDG_CACHE_HOME: "/fast" }, "/fast/pi-codegraphcontext"],
  ["linux", { HOME: "/home/ann", XDG_CACHE_HOME: "relative" }, "/home/ann/.cache/pi-codegraphcontext"],
  ["darwin", { HOME: "/Users/ann" }, "/Users/ann/Library/Caches/pi-codegraphcontext"],
  ["win32", { LOCALAPPDATA: "C:\\Users\\Ann\\AppData\\Local" }, "C:\\Users\\Ann\\AppData\\Local\\pi-codegraphcontext"],
] as const)("the cache folder on %s with %j", (platform, env, folder) => {
  expect(usualCacheFolder(env, platform)).toBe(folder);
});

test.each([
  ["C:\\Code\\App\\src\\Cart.py", "src/Cart.py"],
  ["c:\\code\\app\\src\\Cart.py", "src/Cart.py"],
  ["C:/Code/App/src/Cart.py", "src/Cart.py"],
  ["C:\\Code\\App\\..dots\\a.py", "..dots/a.py"],
  ["C:\\Code\\App2\\a.py", undefined],
  ["D:\\Code\\App\\a.py", undefined],
  ["\\\\server\\share\\Code\\App\\a.py", undefined],
])("on Windows, %s under C:\\Code\\App is %s", (file, path) => {
  expect(relativeTo("C:\\Code\\App", file, win32)).toBe(path);
});

test("a folder does not hold its neighbour with a longer name", () => {
  const files = ["/code/app/a.py", "/code/app2/a.py", "/code"];
  expect(files.filter((file) => isWithin("/code/app", file, posix))).toEqual(["/code/app/a.py"]);
});

test("a home folder, its parents and the root of a disk are refused", () => {
  const onWindows = ["C:\\", "D:\\", "\\\\server\\share\\", "C:\\Users", "c:\\users\\ann"];
  const allowed = ["C:\\Users\\Ann\\app", "D:\\Users"];
  expect([...onWindows, ...allowed].filter((folder) => isRefused(folder, "C:\\Users\\Ann", win32))).toEqual(onWindows);
  const onMac = ["/", "/Users", "/Users/ann"];
  expect([...onMac, "/Users/anna"].filter((folder) => isRefused(folder, "/Users/ann", posix))).toEqual(onMac);
});
