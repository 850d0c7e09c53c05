import { expect, test } from "@jest/globals";
import { afterEdit } from "./edits.ts";
import { testCallers, useProjects } from "./examples.ts";

testCallers({
  "a function is told from its twin by package, import and alias": `
    --- sea/Tide.kt
    package sea
    fun rise() = 1 // <- target rise
    --- sea/Near.kt
    package sea
    val height = rise() // <- sure
    --- oven/Bread.kt
    package oven
    fun rise() = rise()
    --- app/A.kt
    package app
    import oven.rise
    import sea.rise as swell
    fun go() {
      rise()
      swell() // <- sure
      sea.rise() // <- sure
    }
    --- app/B.kt
    package app
    import sea.*
    val later = ::rise // <- sure`,

  "an extension needs its import and its receiver's type": `
    --- text/Text.kt
    package text
    fun String.shout() = this // <- target shout
    fun Crier.shout() = ""
    class Crier
    class Coach { fun shout() {} }
    --- app/A.kt
    package app
    import text.*
    fun go(s: String, crier: Crier, coach: Coach) {
      s.trim().shout() // <- sure
      crier.shout().shout() // <- sure
      with(s) { shout() } // <- sure
      crier.shout()
      coach.shout()
      elsewhere().shout() // <- possible
    }
    fun String.again() = shout() // <- sure
    --- app/B.kt
    package app
    import library.shout
    fun other(s: String) = s.shout()`,

  "a companion's member is reached through its class": `
    --- Kiln.kt
    package pots
    open class Kiln {
      companion object { fun fire() = Kiln() } // <- target fire
      fun again() = fire() // <- sure
    }
    class Small : Kiln() { fun go() = fire() } // <- sure
    object Gun { fun fire() {} }
    --- Day.kt
    import pots.Gun
    import pots.Kiln
    import pots.Kiln.Companion.fire as light
    fun go() {
      Kiln.fire() // <- sure
      Kiln.Companion.fire() // <- sure
      light() // <- sure
      Gun.fire()
    }`,

  "a property is read, written, set by keyword and put in a string": `
    --- Cask.kt
    data class Cask(var pints: Int) { // <- target pints
      fun label() = "$pints left" // <- sure
    }
    class Jug(pints: Int) { val half = pints / 2 }
    fun go(cask: Cask) {
      cask.pints = 2 // <- sure
      Cask(pints = 1) // <- sure
      cask.copy(pints = 3) // <- sure
      Jug(pints = 1)
      val pints = 4
      println(pints)
    }`,

  "a lambda's receiver and parameters have the types that its function gives": `
    --- Hive.kt
    class Bee { fun buzz() {} } // <- target buzz
    class Fly { fun buzz() {} }
    fun hive(build: Bee.() -> Unit) {}
    fun <T> each(all: List<T>, visit: (T) -> Unit) {}
    inline fun <reified T> make(name: String): T = TODO()
    class Garden(val bees: List<Bee>, val named: Map<String, Bee>) {
      val queen by lazy { Bee() }
      fun buzz() {}
      fun go() {
        hive { buzz() } // <- sure
        hive { this@Garden.buzz() }
        each(bees) { it.buzz() } // <- sure
        each(bees) { buzz() }
        Bee().apply { buzz() } // <- sure
        Fly().let { it.buzz() }
        bees.filter { true }.first().buzz() // <- sure
        bees.map { Fly() }.forEach { it.buzz() }
        for ((_, bee) in named) bee.buzz() // <- sure
        queen.buzz() // <- sure
        make<Bee>("a").buzz() // <- sure
        elsewhere().apply { buzz() } // <- possible
      }
    }`,

  "a smart cast": `
    --- Pets.kt
    class Cat { fun feed() = true } // <- target feed
    class Dog { fun feed() = true }
    fun go(pet: Any) {
      when (pet) {
        is Cat -> pet.feed() // <- sure
        is Dog -> pet.feed()
      }
      if (pet is Cat && !pet.feed()) return // <- sure
      if (pet !is Dog) return
      pet.feed()
    }`,

  "overloads are chosen by type, keyword, default and trailing lambda": `
    --- Till.kt
    fun ring(pence: Long, note: String = "", done: () -> Unit = {}) {} // <- target ring
    fun ring(item: String) {}
    fun ring(vararg all: Boolean) {}
    fun go() {
      ring(1) // <- sure
      ring(note = "a", pence = 2L) // <- sure
      ring(3) { } // <- sure
      ring("a")
      ring(true, false)
      ring(elsewhere()) // <- possible
    }`,

  "a constructor's callers are the places that construct": `
    --- Raft.kt
    open class Raft(name: String) {
      constructor(logs: Int) : this("a") // <- target Raft
      constructor() : this(1) // <- sure
    }
    class Barge : Raft(2) // <- sure
    class Punt : Raft { constructor() : super(3) } // <- sure
    val a = Raft(1) // <- sure
    val b = Raft("Kon")
    val c = object : Raft(4) {} // <- sure`,

  "a call through an interface may run an override": `
    --- Bell.kt
    interface Bell { fun toll() }
    class Gong(inner: Bell) : Bell by inner {
      override fun toll() {} // <- target toll
    }
    fun go(any: Bell, gong: Gong) {
      any.toll() // <- possible
      gong.toll() // <- sure
    }`,

  "what the grammar misreads": `
    --- Odd.kt
    @Target(AnnotationTarget.CLASS)
    annotation class Tag(val level: Int)
    @Tag(level = 1)
    enum class Level { LOW; fun weigh() = true } // <- target weigh
    class Scale
      @Tag(2) internal constructor(val where: Level?) {
      fun a() = object : Runnable { override fun run() { where?.weigh() } } // <- sure
      fun b(level: Level) {
        val ready = !level.weigh() // <- sure
        get("/path") { level.weigh() } // <- sure
      }
    }`,

  "the arguments of a base see the class's companion": `
    --- Stages.kt
    class Play(first: Int) : Show(first, FINALE) { // <- sure
      companion object { const val FINALE = 3 } // <- target FINALE
    }`,

  "a parameter that holds a function hides another only if it takes the arguments": `
    --- Sieve.kt
    fun sift(fine: Boolean, coarse: Boolean) {} // <- target sift
    fun go(sift: (Boolean) -> Unit) {
      sift(true)
      sift(true, false) // <- sure
    }`,

  "a function may be named default": `
    --- A.kt
    fun default() = 1 // <- target default
    --- B.kt
    val first = default() // <- sure`,

  "a constant in an annotation": `
    --- Paths.kt
    object Paths { const val HOME = "/" } // <- target HOME
    object Keys { const val HOME = 1 }
    @Route(Paths.HOME) // <- sure
    class Page(@param:Key(code = Keys.HOME) val key: Int)`,

  "Java uses a Kotlin property by its accessors": `
    --- pond/Newt.kt
    package pond
    class Newt { var tail = 1 } // <- target tail
    --- pond/Count.java
    package pond;
    class Count {
      int getTail() { return 0; }
      void go(Newt newt) {
        newt.getTail(); // <- sure
        newt.setTail(2); // <- sure
        getTail();
        new StringBuilder().getTail();
      }
    }`,

  "Java calls top-level code through its file's class": `
    --- pond/ripples.kt
    package pond
    fun String.skim(times: Int) {} // <- target skim
    --- pond/Stones.kt
    @file:JvmName("Pebbles")
    package pond
    fun skim(stone: Long, times: Int) {}
    --- app/Throw.java
    package app;
    import pond.Pebbles;
    import pond.RipplesKt;
    import static pond.RipplesKt.skim;
    class Throw {
      void go() {
        RipplesKt.skim("a", 1); // <- sure
        skim("a", 2); // <- sure
        pond.RipplesKt.skim("a", 3); // <- sure
        Pebbles.skim(1L, 2);
      }
    }`,

  "Java calls a companion and an object": `
    --- Well.kt
    class Well {
      companion object { @JvmStatic fun dig(feet: Int) = Well() } // <- target dig
    }
    object Mole { fun dig(feet: Int) {} }
    --- Farm.java
    class Farm {
      void go() {
        Well.dig(1); // <- sure
        Well.Companion.dig(2); // <- sure
        Mole.INSTANCE.dig(3);
      }
    }`,

  "Kotlin calls Java, and uses its getters as properties": `
    --- road/Cart.java
    package road;
    public class Cart {
      private int load;
      public Cart(int load) {}
      public int getLoad() { return load; } // <- target getLoad
      public void setLoad(int load) {}
      public Cart getNext() { return this; }
    }
    --- Trip.kt
    import road.Cart
    class Mule(val load: Int)
    fun go(mule: Mule) {
      Cart(1).getLoad() // <- sure
      Cart(1).next.load // <- sure
      Cart(1).load = 2
      mule.load
      elsewhere().load // <- possible
    }`,

  "an expected class has the members of its actual one": `
    --- common/Disk.kt
    expect class Disk
    fun spin(disk: Disk) = disk
    --- jvm/Disk.kt
    actual class Disk { fun mount() {} } // <- target mount
    fun go(disk: Disk) = spin(disk).mount() // <- sure`,

  "an expected function and its actual one are one thing": `
    --- common/Clock.kt
    package time
    expect fun now(): Long
    fun later() = now() + 1 // <- sure
    --- jvm/Clock.kt
    package time
    actual fun now(): Long = 1L // <- target now`,
});

const { project } = useProjects();

test("a first question parses only the files that it needs", async () => {
  const others = Array.from({ length: 30 }, (_, at) => [
    `Other${at}.kt`,
    `package farm\nclass Other${at} { fun name(all: List<String>, barn: Barn): String = all.first() }\n`,
  ]);
  const { callers, parsed } = project({
    ...Object.fromEntries(others),
    "Barn.kt": "package farm\nclass Barn {\n  fun sweep(name: String) {}\n  fun sweep(times: Int) {}\n}\n",
    "Day.kt": "package farm\nfun go(barn: Barn, all: List<String>) = barn.sweep(all.first())\n",
  });
  expect(await callers("sweep")).toEqual(["Day.kt:2 sure"]);
  expect(parsed()).toBe(2);
});

const BAKERY = `
  --- main/Oven.kt
  package bakery
  open class Oven(val racks: Int) {
    val heat = start()
    fun bake(loaf: String, minutes: Int = 20) {}
    open fun cool() {}
  }
  fun start() = 180
  fun String.slice() = this
  operator fun Oven.plus(other: Oven) = 7
  --- main/Day.kt
  package bakery
  fun morning() = Oven(1).bake("rye", minutes = 5)
  fun cut() = "rye".slice()
  class Clay : Oven(2) { override fun cool() {} }
  --- main/Report.java
  package bakery;
  class Report { int of(Oven oven) { return oven.getRacks(); } }
  --- checks/Mornings.kt
  import kotlin.test.*
  class Mornings {
    @BeforeTest fun setUp() = bakery.morning()
    @Test fun \`it's early\`() {}
  }
  --- checks/Slicing.kt
  import bakery.cut
  import io.kotest.core.spec.style.StringSpec
  class Slicing : StringSpec({ "cuts" { cut() } })
  --- checks/Heating.kt
  class Heating { @org.junit.jupiter.api.Test fun heats() { bakery.start() } }`;
const [MORNINGS, SLICING, HEATING] = ["Mornings", "Slicing", "Heating"].map((name) => `checks/${name}.kt`);

test.each([
  ["a keyword is renamed", "minutes:", "time:", ["main/Day.kt:2 sure has no parameter minutes"], [MORNINGS]],
  ["a default is added", "= 20", "= 20, rack: Int = 1", [], [MORNINGS]],
  [
    "a function is renamed",
    "start() =",
    "begin() =",
    ["checks/Heating.kt:1 sure is gone", "main/Oven.kt:3 sure is gone"],
    [HEATING, MORNINGS],
  ],
  ["an extension is renamed", "slice", "chop", ["main/Day.kt:3 sure is gone"], [SLICING]],
  ["what an initialiser calls is changed", "180", "200", [], [HEATING, MORNINGS]],
  ["an operator is changed", "= 7", "= 8", [], [HEATING, MORNINGS, SLICING]],
  ["an open method is renamed", "cool", "chill", ["main/Day.kt:4 sure is gone, so Clay.cool overrides nothing"], []],
  ["a property that Java reads is renamed", "racks", "shelves", ["main/Report.java:2 sure is gone"], [MORNINGS]],
  [
    "a constructor needs more",
    "Int)",
    "Int, trays: Int)",
    [2, 4].map((line) => `main/Day.kt:${line} sure needs the argument trays`),
    [MORNINGS],
  ],
])("changes, when %s", async (_, from, to, broken, tests) => {
  expect(await afterEdit(project(BAKERY), ["main/Oven.kt", from, to])).toEqual({ broken, tests });
});
