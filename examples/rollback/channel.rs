//! Stands in for a bad network between two peers, within one process.

use std::cell::RefCell;
use std::rc::Rc;

use ggrs::{Message, NonBlockingSocket, PlayerHandle};

/// Its time is counted in frames, and passes only by [`Channel::next_frame`].
#[derive(Default)]
pub struct Channel {
    /// In frames. Some messages take up to two more, and so are overtaken.
    pub delay: u32,
    /// Whatever is sent in two frames of each seven is lost.
    pub is_lossy: bool,
    now: u32,
    in_flight: Vec<Packet>,
}

struct Packet {
    from: PlayerHandle,
    to: PlayerHandle,
    arrival: u32,
    message: Message,
}

impl Channel {
    pub fn next_frame(&mut self) {
        self.now += 1;
    }
}

/// One player's end. A player's handle is also its address.
pub struct Socket {
    pub channel: Rc<RefCell<Channel>>,
    pub player: PlayerHandle,
}

impl NonBlockingSocket<PlayerHandle> for Socket {
    fn send_to(&mut self, message: &Message, &to: &PlayerHandle) {
        let mut channel = self.channel.borrow_mut();
        if channel.is_lossy && channel.now % 7 < 2 {
            return;
        }
        let arrival = channel.now + channel.delay + 2 - channel.now % 3;
        channel.in_flight.push(Packet { from: self.player, to, arrival, message: message.clone() });
    }

    fn receive_all_messages(&mut self) -> Vec<(PlayerHandle, Message)> {
        let Channel { now, in_flight, .. } = &mut *self.channel.borrow_mut();
        let is_here = |packet: &mut Packet| packet.to == self.player && packet.arrival <= *now;
        in_flight.extract_if(.., is_here).map(|packet| (packet.from, packet.message)).collect()
    }
}
