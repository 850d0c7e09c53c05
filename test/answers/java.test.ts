import { testCallers } from "./examples.ts";

testCallers({
  "a narrower overload that is private is passed over": `
    --- Till.java
    class Till {
      private static void ring(String text) {}
      static void ring(Object any) {} // <- target ring
      void own() { ring("a"); }
    }
    --- Shop.java
    class Shop { void go() { Till.ring("a"); } } // <- sure`,

  "a static method is told from its twin by package and import": `
    --- src/sea/Tide.java
    package sea;
    public class Tide { public static void rise() {} } // <- target rise
    --- src/sea/Near.java
    package sea;
    class Near { void go() { Tide.rise(); } } // <- sure
    --- src/oven/Tide.java
    package oven;
    public class Tide { public static void rise() { Tide.rise(); } }
    --- src/app/A.java
    package app;
    import static sea.Tide.rise;
    import oven.Tide;
    class A {
      void go() {
        rise(); // <- sure
        Tide.rise();
        sea.Tide.rise(); // <- sure
      }
    }
    --- src/app/B.java
    package app;
    import sea.*;
    class B { Runnable r = Tide::rise; } // <- sure`,

  "this, super and inner classes": `
    --- Boat.java
    class Boat {
      void sail() {} // <- target sail
      class Crew { void go() { sail(); } } // <- sure
      Runnable r = new Runnable() { public void run() { Boat.this.sail(); } }; // <- sure
    }
    class Yawl extends Boat { void go() { this.sail(); } } // <- sure
    class Ketch extends Yawl {
      void sail() { super.sail(); } // <- sure
      void go() { sail(); }
    }`,

  "receivers that are declared, constructed or returned": `
    --- A.java
    import java.util.*;
    class Boat { void sail() {} } // <- target sail
    class Kite { void sail() {} }
    class Box<T> { T get() { return null; } }
    record Dock(Boat boat) {}
    class A {
      Boat toy;
      Boat hire() { return null; }
      void use(List<Boat> all, Box<Boat> box, Dock dock, Object x) {
        toy.sail(); // <- sure
        Kite toy = new Kite();
        toy.sail();
        this.toy.sail(); // <- sure
        var made = new Boat();
        made.sail(); // <- sure
        hire()
          .sail(); // <- sure
        all.get(0).sail(); // <- sure
        box.get().sail(); // <- sure
        dock.boat().sail(); // <- sure
        if (x instanceof Boat b) b.sail(); // <- sure
        all.forEach(Boat::sail); // <- sure
        all.stream().map(each -> each).forEach(each -> each.sail()); // <- possible
      }
    }`,

  "overloads are chosen by the number and types of arguments": `
    --- A.java
    class A {
      void log(String text) {} // <- target log
      void log(int number) {}
      void log(String text, int level) {}
      void use(String s, Other other) {
        log("x"); // <- sure
        log(s + 1); // <- sure
        log(1);
        log(s, 1);
        log(other.get()); // <- possible
      }
    }`,

  "a call through an interface or a base class is possible": `
    --- A.java
    interface Sails { void sail(); }
    interface Flies { void sail(); }
    abstract class Craft implements Sails { void go() { sail(); } } // <- possible
    class Boat extends Craft { public void sail() {} } // <- target sail
    class A {
      void use(Sails a, Flies b) {
        a.sail(); // <- possible
        b.sail();
      }
    }`,

  "a class is constructed and extended": `
    --- A.java
    class Boat {} // <- target Boat
    class Yawl extends Boat {} // <- sure
    class A {
      Boat declared;
      Object a = new Boat(); // <- sure
      Object b = new Boat() {}; // <- sure
      java.util.function.Supplier<Object> c = Boat::new; // <- sure
    }`,

  "one constructor among several": `
    --- A.java
    class Boat {
      Boat(int length) {} // <- target Boat
      Boat() { this(1); } // <- sure
    }
    class Yawl extends Boat { Yawl() { super(2); } } // <- sure
    class A {
      Object a = new Boat(3); // <- sure
      Object b = new Boat();
    }`,

  "an inner class may inherit the name from a base that was not parsed": `
    --- .cgcignore
    sea/build/
    --- sea/build/Base.java
    package sea.build;
    public class Base { void sail() {} } // <- possible
    --- sea/Boat.java
    package sea;
    import sea.build.Base;
    class Boat {
      void sail() {} // <- target sail
      class Crew extends Base { void go() { sail(); } } // <- possible
    }`,

  "Kotlin calls Java": `
    --- Boat.java
    class Boat { void sail() {} } // <- target sail
    --- use.kt
    fun use(boat: Boat) { boat.sail() } // <- sure
    --- other.py
    boat.sail()`,
});
