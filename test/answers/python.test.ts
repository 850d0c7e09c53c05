import { testCallers } from "./examples.ts";

testCallers({
  "a function is told from its twin by the import": `
    --- tide.py
    def rise(): pass  # <- target rise
    --- bread.py
    def rise(): pass
    rise()
    --- coast.py
    from tide import rise
    rise()  # <- sure
    --- kitchen.py
    from bread import rise
    import bread
    rise()
    bread.rise()`,

  "an unused function does not get its twin's callers": `
    --- old.py
    def moor(): pass  # <- target moor
    --- new.py
    def moor(): pass
    --- port.py
    from new import moor
    moor()`,

  "aliases, modules, relative imports, wildcards and re-exports": `
    --- src/sea/__init__.py
    from .tide import rise as flood
    --- src/sea/tide.py
    def rise(): pass  # <- target rise
    --- src/sea/deep/__init__.py
    from .. import tide
    from ..tide import *
    tide.rise()  # <- sure
    rise()  # <- sure
    --- tests/test_sea.py
    import sea.tide
    import sea.tide as water
    from sea import flood
    sea.tide.rise()  # <- sure
    water.rise()  # <- sure
    flood()  # <- sure
    sea.flood()  # <- sure`,

  "parameters, locals, inner functions and comprehensions shadow": `
    --- a.py
    def rise(): pass  # <- target rise
    def one(rise): rise()
    def two():
        rise = print
        rise()
    def three():
        def rise(): pass
        rise()
    four = [rise() for rise in []]
    five = lambda rise: rise()
    class Six:
        def rise(self): pass
        def go(self):
            rise()  # <- sure
    def seven(rise=rise): pass  # <- sure
    dict(rise=1)`,

  "a class body reads the outer name until it has its own": `
    --- a.py
    def rise(): pass  # <- target rise
    class Tide:
        rise = staticmethod(rise)  # <- sure
    Tide.rise()  # <- sure
    class Bread:
        def rise(self): pass
        prove = rise`,

  "comments and strings are no uses, but the code in an f-string is": `
    --- a.py
    def rise(): pass  # <- target rise
    # rise()
    "rise()"
    f"{rise()}"  # <- sure`,

  "decorators and callbacks": `
    --- a.py
    def logged(f): return f  # <- target logged
    @logged  # <- sure
    def one(): pass
    @logged(1)  # <- sure
    class Two: pass
    map(logged, [])  # <- sure
    table = {"x": logged}  # <- sure
    logged(one)(2)  # <- sure`,

  "a function named like a built-in, or like a list's method": `
    --- a.py
    def filter(): pass  # <- target filter
    filter()  # <- sure
    --- b.py
    filter(None, [])
    "x".filter()`,

  "self, cls and super through base classes": `
    --- base.py
    class Boat:
        def sail(self): pass  # <- target sail
        def go(self):
            self.sail()  # <- sure
        @classmethod
        def make(cls):
            cls().sail()  # <- sure
    --- sub.py
    from base import Boat
    class Yawl(Boat):
        def go(self):
            self.sail()  # <- sure
    class Ketch(Yawl):
        def sail(self):
            super().sail()  # <- sure
            Boat.sail(self)  # <- sure
        def go(self):
            self.sail()
    class Kite:
        def sail(self): pass
        def go(self):
            self.sail()`,

  "receivers that are declared, constructed or returned": `
    --- a.py
    from typing import Optional
    class Boat:
        def sail(self): pass  # <- target sail
    class Kite:
        def sail(self): pass
    def hire() -> Boat: ...
    async def wait() -> "Boat": ...
    class Dock:
        spare: Boat
        def __init__(self, given: Boat):
            self.own = Boat()
            self.given = given
        @property
        def first(self) -> Boat: ...
    async def use(a: Boat, b: Optional[Boat], c: list[Boat], d: Dock, kite: Kite, anything):
        a.sail()  # <- sure
        b.sail()  # <- sure
        for each in c:
            each.sail()  # <- sure
        d.own.sail()  # <- sure
        d.given.sail()  # <- sure
        d.spare.sail()  # <- sure
        d.first.sail()  # <- sure
        (await wait()).sail()  # <- sure
        (hire()
            .sail())  # <- sure
        kite.sail()
        anything.sail()  # <- possible
        getattr(a, "sail")  # <- sure`,

  "a variable that holds either of two types is possible": `
    --- a.py
    class Boat:
        def sail(self): pass  # <- target sail
    class Kite:
        def sail(self): pass
    def use(wind):
        toy = Boat()
        if wind:
            toy = Kite()
        toy.sail()  # <- possible`,

  "the assignment that always runs before a use decides, but not across a loop, a try or a closure": `
    --- a.py
    class Boat:
        def sail(self): pass  # <- target sail
    class Kite:
        def sail(self): pass
    def use(days):
        toy = Boat()
        toy.sail()  # <- sure
        toy = Kite()
        toy.sail()
        later = lambda: toy.sail()  # <- possible
        for day in days:
            toy.sail()  # <- possible
            toy = Boat()
            toy.sail()  # <- sure
        toy = Kite()
        try:
            toy = Boat()
        except OSError:
            toy.sail()  # <- possible
        toy = Kite()
        while toy.sail():  # <- possible
            toy = Boat()
    def shared():
        pet = Kite()
        def swap():
            nonlocal pet
            pet = Boat()
        swap()
        pet.sail()  # <- possible`,

  "with, generators and comprehensions hand on a type": `
    --- a.py
    from contextlib import contextmanager
    class Boat:
        def sail(self): pass  # <- target sail
        def __enter__(self: T) -> T: ...
        async def __aenter__(self): return self
        @classmethod
        def make(cls: type[T]) -> T: ...
    Boat.make().sail()  # <- sure
    @contextmanager
    def hired():
        yield Boat()
    def fleet():
        yield Boat()
    async def use():
        with Boat() as a, hired() as b:
            a.sail()  # <- sure
            b.sail()  # <- sure
        async with Boat() as c:
            c.sail()  # <- sure
        [d for d in fleet()][0].sail()  # <- sure`,

  "an override is possible through its base class and through a protocol": `
    --- a.py
    from typing import Protocol
    class Sails(Protocol):
        def sail(self): ...
    class Boat:
        def sail(self): pass
        def go(self):
            self.sail()  # <- possible
    class Yawl(Boat):
        def sail(self): pass  # <- target sail
    def use(boat: Boat, any: Sails):
        boat.sail()  # <- possible
        any.sail()  # <- possible
        Boat().sail()
        Yawl().sail()  # <- sure`,

  "a proxy may hand a call on": `
    --- a.py
    class Boat:
        def sail(self): pass  # <- target sail
    class Proxy(dict):
        def __getattr__(self, name): pass
    class Plain(dict): pass
    Proxy().sail()  # <- possible
    Plain().sail()`,

  "a mixin may call what the class that takes it in defines": `
    --- a.py
    class Racing:
        def race(self):
            self.sail()  # <- possible
    class Boat(Racing):
        def sail(self): pass  # <- target sail`,

  "methods of built-in types and of the standard library go elsewhere": `
    --- a.py
    import os, re
    class Log:
        def append(self, line): pass  # <- target append
    def use(given: list):
        [].append(1)
        lines = []
        lines.append(1)
        given.append(1)
        "a b".split().append(1)
        os.append(1)`,

  "a class is constructed and extended": `
    --- a.py
    class Boat: pass  # <- target Boat
    class Yawl(Boat): pass  # <- sure
    Boat()  # <- sure
    isinstance(1, Boat)  # <- sure
    def use(boat: Boat): pass`,

  "a constructor is called through its class and its heirs": `
    --- a.py
    class Boat:
        def __init__(self): pass  # <- target Boat.__init__
    class Yawl(Boat): pass
    class Ketch(Boat):
        def __init__(self):
            super().__init__()  # <- sure
    Boat()  # <- sure
    Yawl()  # <- sure
    Ketch()`,

  "a fallback import is possible, and a dependency's namesake is left out": `
    --- slow.py
    def pack(): pass  # <- target pack
    --- a.py
    try:
        from fast_thing import pack
    except ImportError:
        from slow import pack
    pack()  # <- possible
    --- b.py
    from struct import pack
    pack()`,

  "a function that is passed around may be any object's attribute": `
    --- a.py
    def sail(): pass  # <- target sail
    def equip(toy):
        toy.sail = sail  # <- sure
    def use(toy):
        toy.sail()  # <- possible`,

  "a function of a module that is found at run time is possible": `
    --- backend.py
    def connect(): pass  # <- target connect
    --- a.py
    import importlib
    importlib.import_module("backend").connect()  # <- possible`,

  "a wrapped function is still called by its own name": `
    --- a.py
    import functools
    def sail(): pass  # <- target sail
    sail = functools.cache(sail)  # <- possible
    --- b.py
    from a import sail
    sail()  # <- possible`,

  "a parameter that is assigned to": `
    --- a.py
    class Boat:
        def sail(self): pass  # <- target sail
    def use(find, boat: Boat | None = None):
        if boat is None:
            boat = Boat()
        boat.sail()  # <- sure
        boat = find()
        boat.sail()  # <- possible`,

  "isinstance tells the class": `
    --- a.py
    class Node:
        pass
    class Leaf(Node):
        def fall(self): pass  # <- target fall
    def use(node: Node, thing: object, text: "str | Leaf"):
        if isinstance(node, Leaf):
            node.fall()  # <- sure
        node.fall()  # <- possible
        if not isinstance(thing, Leaf):
            return
        thing.fall()  # <- sure
        text.fall()  # <- possible
        assert isinstance(text, Leaf)
        text.fall()  # <- sure`,

  "a list of a class's instances, filled later": `
    --- a.py
    class Boat:
        def sail(self): pass  # <- target sail
    boats = []
    boats.append(Boat())
    boats[0].sail()  # <- possible
    for boat in boats:
        boat.sail()  # <- possible`,

  "a field that starts as None, or that a subclass fills": `
    --- a.py
    class Boat:
        def close(self): pass  # <- target close
    class Dock:
        boat = None
        spare = ""
        def go(self):
            self.boat.close()  # <- possible
            self.spare.close()  # <- possible
    class Marina(Dock):
        spare = Boat()`,

  "a function that a decorator replaces by an object has that object's methods": `
    --- a.py
    class Group:
        def command(self): pass  # <- target command
    def group(f): return Group()
    @group
    def cli(): pass
    cli.command()  # <- possible`,

  "a pytest fixture's value has the type that the fixture gives": `
    --- boat.py
    class Boat:
        def sail(self): pass  # <- target sail
    class Kite:
        def sail(self): pass
    --- tests/conftest.py
    import pytest
    from boat import Boat, Kite
    @pytest.fixture
    def boat():
        yield Boat()
    @pytest.fixture(scope="session")
    def kite():
        return Kite()
    --- tests/test_a.py
    def test_one(boat, kite):
        boat.sail()  # <- sure
        kite.sail()
    --- tests/test_b.py
    @pytest.mark.parametrize("boat", [1])
    def test_two(boat):
        boat.sail()  # <- possible
    def helper(boat):
        boat.sail()  # <- possible`,
});
