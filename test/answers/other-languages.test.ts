// In cgc's other languages, and in source that is not parsed, every use is possible.
import { testCallers } from "./examples.ts";

const one = (path: string, definition: string, use: string, comment = "//") =>
  `--- ${path}\n${definition} ${comment} <- target rise\n${use} ${comment} <- possible\n${comment} rise()\n`;

testCallers({
  C: one("a.c", "int rise(void) { return 1; }", "int go(void) { return rise(); }"),
  "C++": one("a.cpp", "void Tide::rise() {}", "void go(Tide* t) { t->rise(); }"),
  "C#": one("a.cs", "class A { void rise() {} }", "class B { void Go(A a) { a.rise(); } }"),
  Dart: one("a.dart", "void rise() {}", "void go() { rise(); }"),
  Elixir: one("a.ex", "def rise(x), do: x", "def go(), do: rise(1)", "#"),
  Haskell: one("a.hs", "rise x = x", "go y = rise y", "--"),
  Kotlin: one("a.kt", "fun rise() {}", "fun go() { rise() }"),
  Lua: one("a.lua", "function rise() end", "rise()", "--"),
  Perl: one("a.pl", "sub rise { 1 }", "rise();", "#"),
  Ruby: one("a.rb", "def rise; end", "tide.rise", "#"),
  Scala: one("a.scala", "object A { def rise(): Int = 1 }", "object B { val x = A.rise() }"),
  Swift: one("a.swift", "func rise() {}", "func go() { rise() }"),
});
