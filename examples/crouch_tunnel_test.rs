//! A crouch-into-tunnel case, as a test of your own.
//!
//! `cargo test --example crouch_tunnel_test`

use surefoot::collision::Blocks;
use surefoot::scenario::{Expect, Input, Scenario};
use surefoot::{EventKind, Stance};

fn tunnel() -> surefoot::Result<Scenario> {
    let mut level = Blocks::new(0.25)?;
    level.fill([-4.0, -1.0, -4.0], [4.0, 0.0, 14.0])?;
    level.fill([-4.0, 1.25, 2.0], [4.0, 3.0, 5.0])?;
    Ok(Scenario::new(level)
        .input(Input::at(0.0).moving([0.0, 1.5]).crouch(true))
        .input(Input::at(2.0).crouch(false))
        .expect(Expect::at(3.0).stance(Stance::Crouch))
        .expect(Expect::event(EventKind::StanceBlocked).count(1))
        .expect(Expect::at_end().z(5.0..).stance(Stance::Stand)))
}

#[test]
fn it_stands_only_after_the_tunnel() -> surefoot::Result<()> {
    tunnel()?.assert_passes();
    Ok(())
}

fn main() -> surefoot::Result<()> {
    println!("{}", tunnel()?.run()?);
    Ok(())
}
