pub trait Machine {
    fn start(&self) -> u32;
}

pub enum Fuel {
    Petrol,
    Diesel,
}

pub struct Engine {
    pub fuel: Fuel,
}

impl Machine for Engine {
    fn start(&self) -> u32 {
        ignite(2)
    }
}

pub fn ignite(sparks: u32) -> u32 {
    sparks + 1
}
