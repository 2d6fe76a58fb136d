//! A client: it connects, predicts its own character, and shows the others.

mod bot;
mod ending;
mod others;
mod own;

use bevy::prelude::*;
use lightyear::prelude::client::{ClientPlugins, NetcodeClient, NetcodeConfig};
use lightyear::prelude::input::client::InputSystems;
use lightyear::prelude::input::native::{ActionState, InputMarker};
use lightyear::prelude::*;

use crate::app::{self, Outcome, exit_on_error};
use crate::level::{Avatar, Game};
use crate::protocol::{
    self, Acknowledgement, Input, KEY, PROTOCOL_ID, Player, TICK, TIMEOUT_SECONDS, Unreliable,
    WorldUpdate,
};
use bot::Bot;
use others::{Other, Sightings};
use own::Own;

/// Ticks that it runs ahead by, beyond what latency and jitter call for, to outlast a slow frame.
const SPARE_TICKS: f32 = 3.0;

#[derive(Resource)]
struct Me(Player);

pub fn app(number: u64, port: u16) -> Outcome<App> {
    let sync = SyncConfig { jitter_margin: SPARE_TICKS, ..default() };
    let tick = (others::show.pipe(exit_on_error), own::predict.pipe(exit_on_error), others::watch);
    let frame = (
        spawn_characters.pipe(exit_on_error),
        read_updates.pipe(exit_on_error),
        ending::exit_when_disconnected.pipe(exit_on_error),
        ending::leave_when_done.pipe(exit_on_error),
    );
    let mut app = app::headless();
    app.add_plugins((ClientPlugins { tick_duration: TICK }, protocol::plugin))
        .insert_resource(InputTimelineConfig::default().with_sync_config(sync))
        .insert_resource(Game::new()?)
        .insert_resource(Me(Player(number)))
        .init_resource::<Sightings>()
        .add_systems(Startup, connect)
        .add_systems(FixedPreUpdate, bot::write_input.in_set(InputSystems::WriteClientInputs))
        .add_systems(FixedUpdate, tick.chain())
        // After the frame's ticks, so that a slow frame has caught up with the states that it reads.
        .add_systems(Update, frame.chain())
        .add_observer(despawn_character);

    let token = Authentication::Manual {
        server_addr: protocol::loopback(port),
        client_id: number,
        private_key: KEY,
        protocol_id: PROTOCOL_ID,
    };
    let config = NetcodeConfig { client_timeout_secs: TIMEOUT_SECONDS, ..default() };
    app.world_mut().spawn((
        NetcodeClient::new(token, config)?,
        UdpIo::default(),
        LocalAddr(protocol::loopback(0)),
        ReplicationReceiver,
    ));
    Ok(app)
}

fn connect(link: Single<Entity, With<NetcodeClient>>, mut commands: Commands) {
    commands.trigger(Connect { entity: *link });
}

/// Gives a character to each player that the server has replicated.
fn spawn_characters(
    newcomers: Query<(Entity, &Player), Without<Avatar>>,
    me: Res<Me>,
    mut game: ResMut<Game>,
    mut commands: Commands,
) -> Outcome {
    for (entity, &player) in &newcomers {
        let avatar = game.spawn(player)?;
        let mut entity = commands.entity(entity);
        if player == me.0 {
            println!("joined as player {}; the bot starts when it sees another", player.0);
            entity.insert((Own::new(&game, &avatar)?, Bot::default(), avatar));
            entity.insert((ActionState::<Input>::default(), InputMarker::<Input>::default()));
        } else {
            entity.insert((Other::new()?, avatar));
        }
    }
    Ok(())
}

fn despawn_character(removed: On<Remove, Avatar>, avatars: Query<&Avatar>, mut game: ResMut<Game>) {
    if let Ok(avatar) = avatars.get(removed.entity) {
        game.world.despawn(avatar.0);
    }
}

fn read_updates(
    mut inbox: Single<&mut MessageReceiver<WorldUpdate>>,
    mut outbox: Single<&mut MessageSender<Acknowledgement>>,
    mut own: Query<&mut Own>,
    mut others: Query<(&Player, &mut Other)>,
    mut game: ResMut<Game>,
) -> Outcome {
    for update in inbox.receive() {
        // The first updates may overtake the replicated player.
        let Ok(mut own) = own.single_mut() else { continue };
        own.take_state(&update.state, &mut game)?;
        if let Some(tick) = own.latest_state() {
            outbox.send::<Unreliable>(Acknowledgement(tick));
        }
        for (player, mut other) in &mut others {
            if let Some((_, bytes)) = update.views.iter().find(|(seen, _)| seen == player) {
                other.take_view(update.tick, bytes, &game)?;
            }
        }
    }
    Ok(())
}
