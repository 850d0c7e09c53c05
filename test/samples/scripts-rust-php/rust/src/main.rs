mod engine;

use engine::{ignite, Engine, Fuel, Machine};

fn main() {
    let car = Engine { fuel: Fuel::Diesel };
    car.start();
    engine::ignite(ignite(1));
}
