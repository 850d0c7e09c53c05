import { testCallers } from "./examples.ts";

const CRATE = `
    --- Cargo.toml
    [package]
    name = "open-sea"
    [dependencies]
    yeast = "1"`;

testCallers({
  "paths from crate, self and super, beside a twin": `${CRATE}
    --- src/lib.rs
    pub mod tide;
    mod bread;
    fn go() {
        tide::rise(); // <- sure
        self::tide::rise(); // <- sure
        bread::rise();
        yeast::rise();
    }
    --- src/tide/mod.rs
    mod moon;
    pub fn rise() {} // <- target rise
    #[cfg(test)]
    mod tests {
        use super::*;
        #[test]
        fn works() { rise(); } // <- sure
    }
    --- src/tide/moon.rs
    fn go() {
        super::rise(); // <- sure
        crate::tide::rise(); // <- sure
        super::super::bread::rise();
    }
    --- src/bread.rs
    pub fn rise() { rise() }`,

  "use with aliases, lists, globs and re-exports": `${CRATE}
    --- src/lib.rs
    mod a;
    mod tide;
    pub use tide::rise as flood;
    pub mod prelude { pub use crate::tide::*; }
    --- src/tide.rs
    pub fn rise() {} // <- target rise
    --- src/a.rs
    use crate::{flood, tide::{self as water, rise as up}};
    fn go() {
        flood(); // <- sure
        water::rise(); // <- sure
        up(); // <- sure
    }
    fn inner() {
        use crate::prelude::*;
        rise(); // <- sure
    }
    --- src/main.rs
    fn main() { open_sea::flood(); } // <- sure
    --- tests/outer.rs
    use open_sea::prelude::rise;
    fn go() { rise(); } // <- sure`,

  "another crate of the workspace, also under another name": `
    --- Cargo.toml
    [workspace]
    members = ["sea", "app"]
    --- sea/Cargo.toml
    package = { name = "open-sea" }
    --- sea/src/lib.rs
    pub fn rise() {} // <- target rise
    --- app/Cargo.toml
    package = { name = "app" }
    dependencies = { water = { package = "open-sea", path = "../sea" } }
    --- app/src/main.rs
    fn rise() {}
    fn main() {
        water::rise(); // <- sure
        crate::rise();
    }`,

  "a module's own function hides one from a glob": `${CRATE}
    --- src/lib.rs
    mod tide { pub fn rise() {} } // <- target rise
    mod bread {
        use crate::tide::*;
        fn rise() {}
        fn go() { rise(); }
    }
    #[path = "far/away.rs"]
    mod near;
    --- src/far/away.rs
    fn go() { crate::tide::rise(); } // <- sure`,

  "let, parameters, closures and patterns shadow": `${CRATE}
    --- src/lib.rs
    fn rise() -> fn() { todo!() } // <- target rise
    fn one(rise: fn()) { rise(); }
    fn two(x: Option<fn()>) {
        if let Some(rise) = x {
            rise();
        } else {
            rise(); // <- sure
        }
        let f = |rise: fn()| rise();
        let rise = rise(); // <- sure
        rise();
    }`,

  "callbacks, generics and the arguments of macros": `${CRATE}
    --- src/lib.rs
    fn rise<T>(x: T) -> T { x } // <- target rise
    const F: fn(u8) -> u8 = rise; // <- sure
    fn go() {
        [1].map(rise); // <- sure
        rise::<u8>(1); // <- sure
        assert_eq!(rise(1), 1); // <- sure
        println!("rise() {}", crate::rise::<u8>(1)); // <- sure
        println!("rise()");
    }
    macro_rules! twice { () => { $crate::rise(2) }; } // <- sure`,

  "self and Self, in an impl in another file": `${CRATE}
    --- src/lib.rs
    mod more;
    pub struct Boat;
    impl Boat { pub fn sail(&self) {} } // <- target sail
    pub struct Kite;
    impl Kite {
        fn sail(&self) {}
        fn go(&self) { self.sail(); }
    }
    --- src/more.rs
    use crate::Boat;
    impl Boat {
        fn go(&self, other: &Self) {
            self.sail(); // <- sure
            Self::sail(self); // <- sure
            other.sail(); // <- sure
            assert!(self.sail() == ()); // <- sure
        }
    }
    impl Drop for Boat { fn drop(&mut self) { self.sail() } } // <- sure`,

  "receivers that are declared, constructed or returned": `${CRATE}
    --- src/lib.rs
    #[derive(Clone, Default)]
    struct Boat { size: u8 }
    impl Boat {
        fn new() -> Self { Boat { size: 1 } }
        fn open() -> Result<Self, ()> { todo!() }
        fn sail(&self) {} // <- target sail
    }
    struct Kite;
    impl Kite { fn sail(&self) {} }
    struct Dock { boat: Boat, kite: Kite }
    struct Wrapped(Boat);
    type Ship = Boat;
    async fn wait() -> Boat { todo!() }
    async fn go(dock: &mut Dock, wrapped: Wrapped, ship: Ship) -> Result<(), ()> {
        Boat::new().sail(); // <- sure
        Boat { size: 2 }.sail(); // <- sure
        Boat::open()?.sail(); // <- sure
        Boat::open().unwrap().sail(); // <- sure
        Boat::default().clone().sail(); // <- sure
        wait().await.sail(); // <- sure
        dock.boat
            .sail(); // <- sure
        dock.kite.sail();
        Kite.sail();
        wrapped.0.sail(); // <- sure
        ship.sail(); // <- sure
        let Dock { boat, .. } = dock;
        boat.sail(); // <- sure
        let boat = Kite;
        boat.sail();
        yeast::get().sail(); // <- possible
        Ok(())
    }`,

  "through pointers, locks, options and collections": `${CRATE}
    --- src/lib.rs
    use std::{cell::RefCell, collections::HashMap, rc::Rc, sync::{Arc, Mutex}};
    struct Boat;
    impl Boat { fn sail(&self) {} } // <- target sail
    fn go(a: Box<Boat>, b: Arc<Mutex<Boat>>, c: Rc<RefCell<Boat>>, d: Option<&Boat>, e: Vec<Boat>, f: HashMap<u8, Boat>) {
        a.sail(); // <- sure
        b.lock().unwrap().sail(); // <- sure
        c.borrow().sail(); // <- sure
        if let Some(boat) = d { boat.sail() } // <- sure
        for boat in &e { boat.sail() } // <- sure
        e[0].sail(); // <- sure
        e.iter().for_each(|boat| boat.sail()); // <- sure
        e.iter().for_each(Boat::sail); // <- sure
        f.get(&1).unwrap().sail(); // <- sure
        Arc::new(Boat).sail(); // <- sure
    }`,

  "where an adapter changes the type, a use is possible and is not left out": `${CRATE}
    --- src/lib.rs
    struct Boat;
    impl Boat { fn sail(&self) {} } // <- target sail
    struct Kite;
    impl Kite { fn sail(&self) {} }
    fn go(result: Result<Kite, Boat>, map: std::collections::HashMap<Boat, Kite>, kites: Vec<Kite>) {
        if let Err(boat) = result { boat.sail() } // <- possible
        result.map_err(|boat| boat.sail()); // <- possible
        for (boat, _) in &map { boat.sail() } // <- possible
        kites.iter().map(|_| Boat).for_each(|boat| boat.sail()); // <- possible
    }`,

  "a wildcard keeps its place in a tuple": `${CRATE}
    --- src/lib.rs
    struct Boat;
    impl Boat { fn sail(&self) {} } // <- target sail
    struct Kite;
    impl Kite { fn sail(&self) {} }
    struct Pair(Boat, Kite);
    fn go(both: (Kite, Boat), pair: Pair) {
        let (_, second) = both;
        second.sail(); // <- sure
        let Pair(_, last) = pair;
        last.sail();
    }`,

  "the payload of an enum's variant": `${CRATE}
    --- src/lib.rs
    struct Boat;
    impl Boat { fn sail(&self) {} } // <- target sail
    struct Kite;
    impl Kite { fn sail(&self) {} }
    enum Toy { Wet(Boat), Dry { kite: Kite } }
    fn go(toy: Toy) {
        match toy {
            Toy::Wet(it) => it.sail(), // <- sure
            Toy::Dry { kite: it } => it.sail(),
        }
    }`,

  "a trait's implementation is possible through dyn, impl and bounds": `${CRATE}
    --- src/lib.rs
    trait Sails {
        fn sail(&self);
        fn twice(&self) { self.sail() } // <- possible
    }
    struct Boat;
    impl Sails for Boat { fn sail(&self) {} } // <- target sail
    struct Kite;
    impl Sails for Kite { fn sail(&self) {} }
    fn go<T: Sails, U>(a: &dyn Sails, b: impl Sails, c: T, d: Box<dyn Sails + Send>, e: U, boat: Boat) where U: Sails {
        a.sail(); // <- possible
        b.sail(); // <- possible
        c.sail(); // <- possible
        d.sail(); // <- possible
        e.sail(); // <- possible
        Sails::sail(&boat); // <- possible
        boat.sail(); // <- sure
        <Boat as Sails>::sail(&boat); // <- sure
        Kite.sail();
    }`,

  "a trait's default method, unless the type has its own": `${CRATE}
    --- src/lib.rs
    trait Sails { fn sail(&self) {} } // <- target sail
    trait Races: Sails { fn race(&self) { self.sail() } } // <- sure
    struct Boat;
    impl Sails for Boat {}
    struct Kite;
    impl Sails for Kite { fn sail(&self) {} }
    fn go(boat: Boat, kite: Kite, any: &dyn Sails) {
        boat.sail(); // <- sure
        any.sail(); // <- sure
        kite.sail();
    }`,

  "an inherent method hides a trait's, but not in a qualified path": `${CRATE}
    --- src/lib.rs
    trait Sails { fn sail(&self); }
    struct Boat;
    impl Boat { fn sail(&self) {} } // <- target sail
    impl Sails for Boat { fn sail(&self) {} }
    fn go(boat: Boat, any: &dyn Sails) {
        boat.sail(); // <- sure
        any.sail();
        <Boat as Sails>::sail(&boat);
    }`,

  "a trait that is implemented for a standard type, or for all": `${CRATE}
    --- src/lib.rs
    trait Shout { fn shout(&self); }
    impl<T: std::fmt::Debug> Shout for T { fn shout(&self) {} } // <- target shout
    struct Boat;
    fn go(boat: Boat, text: &str) {
        boat.shout(); // <- possible
        text.shout(); // <- possible
    }`,

  "a method that is reached through Deref": `${CRATE}
    --- src/lib.rs
    struct Boat;
    impl Boat { fn sail(&self) {} } // <- target sail
    struct Hired(Boat);
    impl std::ops::Deref for Hired {
        type Target = Boat;
        fn deref(&self) -> &Boat { &self.0 }
    }
    fn go(hired: Hired) { hired.sail() } // <- possible`,

  "an associated function is told from other types' and the library's": `${CRATE}
    --- src/lib.rs
    struct Boat<T>(T);
    impl<T> Boat<T> {
        fn new() -> Self { todo!() } // <- target new
        fn again() -> Self { Self::new() } // <- sure
    }
    struct Kite;
    impl Kite { fn new() -> Self { Self::new() } }
    fn go() {
        Boat::<u8>::new(); // <- sure
        <Boat<u8>>::new(); // <- sure
        vec![Boat::<u8>::new()]; // <- sure
        vec![Kite::new(), Vec::<u8>::new()];
        Kite::new();
        String::new();
        yeast::Boat::new();
    }`,

  "methods of standard types, and fields, go elsewhere": `${CRATE}
    --- src/lib.rs
    struct Stack { len: usize, items: Vec<u8> }
    impl Stack {
        fn len(&self) -> usize { // <- target len
            self.len + self.items.len() + "x".len() + vec![1].len()
        }
        fn is_empty(&self) -> bool { self.len() == 0 } // <- sure
    }`,

  "one of two implementations of a generic trait is possible": `${CRATE}
    --- src/lib.rs
    struct Boat;
    impl From<u8> for Boat { fn from(_: u8) -> Self { Boat } } // <- target from
    impl From<&str> for Boat { fn from(_: &str) -> Self { Boat } }
    fn go() {
        Boat::from(1); // <- possible
        String::from("x");
    }`,

  "an implementation of a standard trait is possible through a bound": `${CRATE}
    --- src/lib.rs
    use std::io::Write;
    struct Log;
    impl Write for Log { fn flush(&mut self) {} } // <- target flush
    fn go<W: Write>(mut a: W, b: &mut dyn Write, mut log: Log, mut file: std::fs::File) {
        a.flush(); // <- possible
        b.flush(); // <- possible
        Write::flush(&mut log); // <- possible
        log.flush(); // <- sure
        file.flush();
    }`,

  "a struct is constructed": `${CRATE}
    --- src/lib.rs
    struct Boat { size: u8 } // <- target Boat
    impl Boat { fn new() -> Self {
        Self { size: 1 } // <- sure
    } }
    fn go(declared: Boat) {
        Boat { size: 2 }; // <- sure
    }`,

  "a macro": `${CRATE}
    --- src/lib.rs
    macro_rules! hail { () => {}; } // <- target hail
    fn hail() {}
    fn go() {
        hail!(); // <- sure
        hail();
    }`,

  "functions for different systems are each possible": `${CRATE}
    --- src/lib.rs
    #[cfg(unix)]
    mod unix { pub fn rise() {} } // <- target rise
    #[cfg(windows)]
    mod windows { pub fn rise() {} }
    #[cfg(unix)]
    use unix::rise;
    #[cfg(windows)]
    use windows::rise;
    fn go() { rise() } // <- possible`,

  "a function that an attribute names in a string": `${CRATE}
    --- src/lib.rs
    fn usual() -> u8 { 1 } // <- target usual
    struct Boat {
        #[serde(default = "usual")] // <- sure
        size: u8,
        #[arg(value_parser = usual)] // <- sure
        #[doc = "usual"]
        crew: u8,
    }`,

  "the value of if, match and a block": `${CRATE}
    --- src/lib.rs
    struct Boat;
    impl Boat { fn sail(&self) {} } // <- target sail
    fn find() -> Option<Boat> { None }
    fn go(wind: bool) {
        let a = if wind { Boat } else { Boat };
        a.sail(); // <- sure
        let b = match find() { Some(boat) => boat, None => return };
        b.sail(); // <- sure
        let Some(c) = find() else { return };
        c.sail(); // <- sure
        let d;
        d = Boat;
        d.sail(); // <- possible
    }`,
});
