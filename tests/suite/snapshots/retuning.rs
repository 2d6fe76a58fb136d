//! Today's settings reach a saved character, but for those that the game set on it.

use approx::assert_abs_diff_eq;
use surefoot::body::Name;
use surefoot::collision::{CollisionFilter, Layers};
use surefoot::{Character, EventKind, Stance};

use super::patches::{hero, patched, run};
use crate::support::{Kind, Sim, Site, character};

fn start(text: &str, site: &Site) -> Sim {
    let mut sim = Sim::with_def(&character(text).unwrap(), site, 60.0, [0.0; 3]);
    sim.run(0.2);
    sim
}

fn roofed(height: f64) -> Site {
    Site::floor(Kind::Blocks).with([-2.0, height, -2.0], [2.0, 3.0, 2.0])
}

#[test]
fn what_the_game_set_stays_and_the_rest_is_retuned() {
    let mut sim = start("jump_speed = 5\ngravity = 12", &Site::floor(Kind::Blocks)).tuned(|body| {
        (body.gravity, body.stand.width, body.crouch.height) = (3.0, 0.3, 1.7);
    });
    let (layers, mask) = (sim.hero().collision_filter().layers, Layers::from_bits(4));
    sim.hero_mut().set_collision_filter(CollisionFilter::new(layers, mask));

    let text =
        "jump_speed = 7\ngravity = 20\nheight = 1.5\ncollision_layers = [3]\ncollision_mask = [1]";
    let today = character(text).unwrap();
    let (mut world, notes) = patched(&sim, &today);
    let mut due = *today.body_settings();
    (due.gravity, due.stand.width, due.crouch.height) = (3.0, 0.3, 1.5);
    assert_eq!((hero(&world).body().settings(), &*notes), (&due, ""));
    assert_eq!(hero(&world).collision_filter(), CollisionFilter::new(Layers::from_bits(8), mask));
    assert_abs_diff_eq!(hero(&world).body().core().size().y, 1.5, epsilon = 1e-9);

    // And through the next patch too.
    let next = character("jump_speed = 9").unwrap();
    let again = Character::from_bytes(&hero(&world).to_bytes(), [&next]).unwrap();
    assert_eq!((again.body().settings().jump_speed, again.body().settings().gravity), (9.0, 3.0));

    let id = world.characters().next().unwrap().0;
    world[id].jump();
    run(&mut world, 1.0);
    assert_abs_diff_eq!(hero(&world).body().velocity().y, 7.0 - 3.0, epsilon = 0.06);
}

#[test]
fn a_core_that_is_taller_now_grows_only_where_there_is_room() {
    let site = roofed(2.0);
    let (mut world, _) =
        patched(&start("", &site), &character("height = 2.2\nwidth = 0.8").unwrap());
    let id = world.characters().next().unwrap().0;
    world[id].set_wished_velocity([0.0, 1.5]).unwrap();
    let mut heights = Vec::new();
    for _ in 0..150 {
        let core = hero(&world).body().core();
        assert!(!site.overlaps(&core) && !hero(&world).body().is_stuck());
        heights.push(core.size().y);
        world.tick(1.0 / 60.0).unwrap();
    }
    assert!(heights[60] < 2.0);
    assert_abs_diff_eq!(heights[149], 2.2, epsilon = 1e-9);
}

#[test]
fn one_that_hangs_keeps_its_hold_at_another_height() {
    let mut sim = start("", &roofed(2.25));
    sim.hero_mut().set_hang(true);
    sim.run(0.5);
    for height in [1.9, 2.24] {
        let (mut world, _) = patched(&sim, &character(&format!("hang_height = {height}")).unwrap());
        run(&mut world, 0.5);
        assert_eq!(hero(&world).stance(), Stance::Hang);
        assert_abs_diff_eq!(hero(&world).body().core().max.y, 2.25, epsilon = 0.01);
    }
}

#[test]
fn a_stance_goes_by_its_name_and_one_that_is_gone_is_left_where_there_is_room() {
    let stance = |name: &str, height: f64| format!("[stances.{name}]\nheight = {height}\n");
    let site = Site::floor(Kind::Blocks).with([-2.0, 1.0, 1.0], [2.0, 3.0, 3.0]);
    let mut sim = start(&stance("low", 0.9), &site);
    let low = sim.hero().def().find_stance("low").unwrap();
    sim.hero_mut().set_stance(low);
    sim.wish([0.0, 1.0]).until(9.0, |sim| sim.at().z > 2.0);

    let today = character(&(stance("alert", 1.5) + &stance("low", 0.7))).unwrap();
    let (mut world, notes) = patched(&sim, &today);
    run(&mut world, 2.0);
    assert_eq!((today.stance_name(hero(&world).stance()), &*notes), ("low", ""));
    assert_abs_diff_eq!(hero(&world).body().core().size().y, 0.7, epsilon = 1e-9);

    let (mut world, notes) = patched(&sim, &character(&stance("alert", 1.5)).unwrap());
    assert!(notes.contains("the stance \"low\" is gone"), "{notes}");
    for _ in 0..180 {
        assert!(!site.overlaps(&hero(&world).body().core()));
        world.tick(1.0 / 60.0).unwrap();
    }
    assert_eq!(hero(&world).stance(), Stance::Stand);
}

#[test]
fn a_move_goes_by_its_name_and_one_that_is_gone_ends() {
    let mut sim = start("moves = ['slide']", &Site::floor(Kind::Blocks));
    sim.wish([0.0, 6.0]).run(0.5);
    sim.hero_mut().set_crouch(true);
    sim.run(0.2);

    let (mut world, notes) =
        patched(&sim, &character("moves = ['prone', 'dash', 'slide']").unwrap());
    let (mut unpatched, clip) = (sim.world.clone(), hero(&world).controller().clip());
    assert_eq!(clip, hero(&world).def().clip_for(surefoot::character::Role::Slide));
    run(&mut world, 0.1);
    run(&mut unpatched, 0.1);
    assert_eq!((hero(&world).mode().as_str(), &*notes), ("slide", ""));
    assert_eq!(hero(&world).position(), hero(&unpatched).position());

    let (mut world, notes) = patched(&sim, &character("").unwrap());
    assert!(notes.contains("the move \"slide\" is gone"), "{notes}");
    let events = run(&mut world, 0.5);
    assert_eq!(events.iter().filter(|event| event.kind() == EventKind::ModeLeft).count(), 1);
    assert_eq!((hero(&world).mode(), hero(&world).stance()), (Name::WALK, Stance::Crouch));
}
