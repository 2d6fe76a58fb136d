//! The server: it applies each player's input, ticks, and tells everyone what came of it.

use bevy::prelude::*;
use bevy_surefoot::surefoot::net::{PlayerInput, StateWriter};
use lightyear::prelude::input::native::{ActionState, NativeBuffer, NativeStateSequence};
use lightyear::prelude::input::server::{InputValidationAppExt, authorize_controlled_targets};
use lightyear::prelude::server::{NetcodeConfig, NetcodeServer, ServerPlugins, ServerUdpIo, Start};
use lightyear::prelude::*;

use crate::app::{self, Outcome, exit_on_error};
use crate::level::{Avatar, Game};
use crate::protocol::{
    self, Acknowledgement, DT, Input, KEY, PROTOCOL_ID, Player, TICK, TICKS_BETWEEN_UPDATES,
    Unreliable, WorldUpdate,
};

#[derive(Component)]
struct States(StateWriter);

/// The last input that the rules allowed.
#[derive(Component, Default)]
struct LastInput(PlayerInput);

pub fn app(port: u16) -> Outcome<App> {
    let mut app = app::headless();
    app.add_plugins((ServerPlugins { tick_duration: TICK }, protocol::plugin))
        .insert_resource(Game::new()?)
        // Without this, a client could send input for another's character.
        .add_input_validator(authorize_controlled_targets::<NativeStateSequence<Input>>)
        .add_systems(Startup, (listen, announce.pipe(exit_on_error)).chain())
        .add_systems(FixedUpdate, (apply_inputs, tick.pipe(exit_on_error), send_updates).chain())
        .add_systems(Update, (read_acknowledgements, stop_when_deserted))
        .add_observer(admit)
        .add_observer(dismiss);

    let config = NetcodeConfig::default().with_protocol_id(PROTOCOL_ID).with_key(KEY);
    let address = LocalAddr(protocol::loopback(port));
    app.world_mut().spawn((NetcodeServer::new(config), ServerUdpIo::default(), address));
    Ok(app)
}

fn listen(server: Single<Entity, With<NetcodeServer>>, mut commands: Commands) {
    commands.trigger(Start { entity: *server });
}

fn announce(server: Single<(&LocalAddr, Has<Linked>), With<NetcodeServer>>) -> Outcome {
    let (LocalAddr(address), is_bound) = *server;
    if !is_bound {
        return Err(format!("cannot listen on {address}; give another port").into());
    }
    println!("listening on {address}");
    Ok(())
}

fn admit(
    connected: On<Add, Connected>,
    links: Query<&RemoteId>,
    mut game: ResMut<Game>,
    mut commands: Commands,
) -> Result {
    let link = connected.entity;
    let Ok(&RemoteId(PeerId::Netcode(number))) = links.get(link) else { return Ok(()) };
    commands.entity(link).insert(ReplicationSender);
    commands.spawn((
        Player(number),
        game.spawn(Player(number))?,
        States(StateWriter::new(&game.def)),
        LastInput::default(),
        Replicate::to_clients(NetworkTarget::All),
        // lightyear despawns it when its owner disconnects.
        ControlledBy { owner: link, lifetime: Lifetime::SessionBased },
    ));
    println!("player {number} joined");
    Ok(())
}

fn dismiss(
    removed: On<Remove, Avatar>,
    players: Query<(&Player, &Avatar)>,
    mut game: ResMut<Game>,
) {
    if let Ok((player, avatar)) = players.get(removed.entity) {
        println!("player {} left at: {:.3}", player.0, game.world[avatar.0].position());
        game.world.despawn(avatar.0);
    }
}

fn apply_inputs(
    timeline: Res<LocalTimeline>,
    mut players: Query<(&Avatar, &ActionState<Input>, &NativeBuffer<Input>, &mut LastInput)>,
    mut game: ResMut<Game>,
) -> Result {
    let Game { world, rules, .. } = &mut *game;
    for (avatar, &ActionState(Input(latest)), buffer, mut last) in &mut players {
        // lightyear repeats the latest input when one is late, which would repeat its jump too.
        let is_on_time = buffer.get(timeline.tick()).is_some();
        let input = if is_on_time { latest } else { latest.held() };
        match rules.apply(&input, &mut world[avatar.0]) {
            Ok(()) => last.0 = input,
            Err(_) => rules.apply(&last.0.held(), &mut world[avatar.0])?,
        }
    }
    Ok(())
}

fn tick(mut game: ResMut<Game>) -> Outcome {
    Ok(game.world.tick(DT)?)
}

fn send_updates(
    timeline: Res<LocalTimeline>,
    game: Res<Game>,
    everyone: Query<(&Player, &Avatar)>,
    mut receivers: Query<(&Player, &Avatar, &ControlledBy, &mut States)>,
    mut links: Query<&mut MessageSender<WorldUpdate>>,
) {
    let (tick, world) = (timeline.tick().0, &game.world);
    if !tick.is_multiple_of(TICKS_BETWEEN_UPDATES) {
        return;
    }
    let all_views: Vec<_> = everyone
        .iter()
        .filter_map(|(player, avatar)| Some((*player, world.view(avatar.0)?.to_bytes())))
        .collect();
    for (player, avatar, control, mut states) in &mut receivers {
        let Ok(mut link) = links.get_mut(control.owner) else { continue };
        let state = states.0.write(tick, &world[avatar.0], world.movers());
        let views = all_views.iter().filter(|(seen, _)| seen != player).cloned().collect();
        link.send::<Unreliable>(WorldUpdate { tick, state, views });
    }
}

fn read_acknowledgements(
    mut players: Query<(&ControlledBy, &mut States)>,
    mut links: Query<&mut MessageReceiver<Acknowledgement>>,
) {
    for (control, mut states) in &mut players {
        let Ok(mut link) = links.get_mut(control.owner) else { continue };
        for Acknowledgement(tick) in link.receive() {
            states.0.acknowledge(tick);
        }
    }
}

fn stop_when_deserted(
    players: Query<&Player>,
    mut had_players: Local<bool>,
    mut exit: MessageWriter<AppExit>,
) {
    if !players.is_empty() {
        *had_players = true;
    } else if *had_players {
        exit.write(AppExit::Success);
    }
}
