//! Has one controller show what another plays, from a few numbers for each layer.
//!
//! Only each layer's newest play is told. The mirror makes the fade from the one before by itself.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::controller::AnimationController;
use super::event::AnimationEvent;
use super::instance::Playback;
use super::play::{Easing, Play, PlayId, Source, Style, Transition};
use crate::Result;
use crate::animation::blending::blend_space::LAPS;
use crate::animation::blending::mixer::Mixer;
use crate::animation::{LayerId, Rig, RootMotion};
use crate::base::check;
use crate::base::fixed::Fixed;

/// Cycles from where it was due, beyond which a play is put at its time and passes no cue on the way.
const LEAP: f64 = 0.25;
/// The share of a clip that is as good as its end.
const LAST_FRAME: f64 = 0.999;
/// Seconds in which a layer fades, if the fade itself was missed.
const MISSED_FADE: f64 = 0.1;

/// A layer's newest play.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlayView {
    pub layer: LayerId,
    /// The last bits of its id.
    id: u8,
    pub source: Source,
    looping: bool,
    is_take: bool,
    root_motion: Option<RootMotion>,
    /// Shares of its clip, seconds of its take, or cycles of its blend space with their laps; and so
    /// many a second.
    #[serde(with = "Fixed::<32768>")]
    cycles: f64,
    #[serde(with = "Fixed::<256>")]
    rate: f64,
    #[serde(with = "Fixed::<63>")]
    weight: f64,
    blend: Option<BlendView>,
    fade: Option<FadeView>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct BlendView {
    #[serde(with = "Fixed::<256>")]
    position: DVec2,
    #[serde(with = "Fixed::<256>")]
    clock: f64,
    /// The play's own, from which the length of a stride follows.
    #[serde(with = "Fixed::<48>")]
    speed: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct FadeView {
    style: Style,
    easing: Easing,
    /// Seconds that have passed, and that are left.
    #[serde(with = "Fixed::<128>")]
    passed: f64,
    #[serde(with = "Fixed::<128>")]
    left: f64,
}

impl PlayView {
    fn of(layer: LayerId, mixer: &Mixer, weight: f64) -> Option<Self> {
        let playback = mixer.newest()?;
        let (blend, fade) = (&playback.blend, FadeView::of(mixer, playback));
        let has_ended = !playback.looping && playback.seconds_to_end() == 0.0;
        let runs = !has_ended && playback.delay() == 0.0 && playback.duration > 0.0;
        let is_space = matches!(playback.source, Source::Space(_));
        (playback.source != Source::Nothing || fade.is_some()).then(|| Self {
            layer,
            id: playback.id.0 as u8,
            source: playback.source,
            looping: playback.looping,
            is_take: playback.is_take,
            root_motion: playback.root_motion,
            cycles: cycles_of(playback),
            rate: if runs { playback.rate() / cycle_of(playback) } else { 0.0 },
            weight,
            blend: is_space.then(|| BlendView {
                position: blend.position.into(),
                clock: blend.clock,
                speed: playback.speed,
            }),
            fade,
        })
    }

    pub fn check(&self, rig: &Rig) -> Result<()> {
        rig.check_play(&self.play()).and(self.play().check())?;
        let is_take = self.play().clip().is_some_and(|clip| rig[clip].take().is_some());
        check::ensure(self.is_take == is_take, "take")?;
        check::in_range("time", self.cycles, 0.0..=self.period())?;
        check::in_range("rate", self.rate, -1e6..=1e6)?;
        check::in_range("weight", self.weight, 0.0..=1.0)?;
        check::in_range("clock", self.blend.map_or(0.0, |blend| blend.clock), -1e12..=1e12)?;
        check::in_range("speed", self.blend.map_or(0.0, |blend| blend.speed), -1e6..=1e6)?;
        let seconds = self.fade.map_or([0.0; 2], |fade| [fade.passed, fade.left]);
        seconds.into_iter().try_for_each(|seconds| check::seconds("fade", seconds).map(drop))
    }

    /// What a layer plays, a `share` of the way through the `seconds` between two views of it.
    pub fn between(
        from: Option<&Self>,
        to: Option<&Self>,
        share: f64,
        seconds: f64,
    ) -> Option<Self> {
        let (since, until) = (seconds * share, seconds * (1.0 - share));
        match (from, to) {
            (Some(from), Some(to)) if from.is_same_play(to) => {
                Some(from.toward(to, share, seconds))
            }
            (_, Some(to)) if to.fade.is_none_or(|fade| fade.passed >= until) => {
                Some(to.after(-until))
            }
            (from, _) => from.map(|from| from.ending_after(since)),
        }
    }

    pub fn is_same_play(&self, other: &Self) -> bool {
        (self.layer, self.id, self.source) == (other.layer, other.id, other.source)
    }

    /// For a play that is about to be replaced. Its clip may be the cause, by ending, and must not come round.
    fn ending_after(&self, seconds: f64) -> Self {
        let mut view = self.after(seconds);
        if matches!(self.source, Source::Clip(_)) && !self.is_take {
            view.cycles =
                (self.cycles + self.rate * seconds).clamp(0.0, self.cycles.max(LAST_FRAME));
        }
        view
    }

    fn toward(&self, to: &Self, share: f64, seconds: f64) -> Self {
        let played = self.cycles_to(to.cycles, (self.rate + to.rate) / 2.0 * seconds);
        let blend = self.blend.zip(to.blend).map(|(from, to)| BlendView {
            position: from.position.lerp(to.position, share),
            clock: from.clock + (to.clock - from.clock) * share,
            speed: from.speed + (to.speed - from.speed) * share,
        });
        Self {
            cycles: self.wrapped(self.cycles + played * share),
            rate: if seconds > 0.0 { played / seconds } else { self.rate },
            weight: self.weight + (to.weight - self.weight) * share,
            blend,
            ..self.after(seconds * share)
        }
    }

    /// As it will be in so many seconds, if it goes on as it is.
    fn after(&self, seconds: f64) -> Self {
        let fade = self.fade.map(|fade| FadeView {
            passed: (fade.passed + seconds).max(0.0),
            left: (fade.left - seconds).max(0.0),
            ..fade
        });
        let blend = self.blend.map(|blend| BlendView { clock: blend.clock + seconds, ..blend });
        Self { cycles: self.wrapped(self.cycles + self.rate * seconds), blend, fade, ..*self }
    }

    fn period(&self) -> f64 {
        match self.source {
            Source::Space(_) => LAPS.into(),
            _ if self.is_take => check::MAX_SECONDS,
            _ => 1.0,
        }
    }

    fn wrapped(&self, cycles: f64) -> f64 {
        if self.looping && !self.is_take {
            cycles.rem_euclid(self.period())
        } else {
            cycles.clamp(0.0, self.period())
        }
    }

    /// A loop goes round as often as comes nearest to what is `expected`.
    fn cycles_to(&self, cycles: f64, expected: f64) -> f64 {
        let played = cycles - self.cycles;
        let rounds = if self.looping { ((played - expected) / self.period()).round() } else { 0.0 };
        played - rounds * self.period()
    }

    fn play(&self) -> Play {
        let position = self.blend.map_or(DVec2::ZERO, |blend| blend.position).as_vec2();
        let play = Play::of(self.source, self.looping).on(self.layer).at(position);
        Play { root_motion: self.root_motion, ..play }
    }

    /// Sets the speed at which a playback gets to this in `dt`.
    fn steer(&self, playback: &mut Playback, rig: &Rig, dt: f64) {
        if let Source::Space(space) = playback.source {
            let blend = &mut playback.blend;
            (blend.position, blend.target) = (self.play().position, self.play().position);
            blend.velocity = Default::default();
            blend.weigh(rig.space(space), playback.time);
        }
        let expected = self.rate * dt;
        let mut gap = -self.cycles_to(cycles_of(playback), -expected);
        if (gap - expected).abs() > LEAP {
            set_cycles(playback, self.wrapped(self.cycles - expected));
            gap = expected;
        }
        let pace = playback.blend.pace * dt;
        playback.speed =
            if pace == 0.0 { 1.0 } else { (gap * cycle_of(playback) / pace).clamp(-1e3, 1e3) };
        playback.has_rested = false;
    }
}

impl FadeView {
    fn of(mixer: &Mixer, playback: &Playback) -> Option<Self> {
        // A switch may be made while its take is still fading in.
        let faded = playback.fade_seconds - playback.fade_left;
        if let Some(seam) = playback
            .seams
            .last()
            .filter(|it| playback.fade_left == 0.0 || f64::from(it.age) < faded)
        {
            let (passed, left) = (seam.age.into(), (seam.seconds() - seam.age).into());
            return Some(Self { style: Style::Inertial, easing: Easing::Linear, passed, left });
        }
        if playback.fade_left > 0.0 {
            let style = if playback.waits_for_fade { Style::FreezeAndBlend } else { Style::Blend };
            let (easing, left) = (playback.easing, playback.fade_left);
            return Some(Self { style, easing, passed: playback.fade_seconds - left, left });
        }
        let &(ref inertia, left) = mixer.inertia.as_ref()?;
        let (easing, passed) = (inertia.easing, inertia.seconds - left);
        Some(Self { style: Style::Inertial, easing, passed, left })
    }
}

/// Its time in one cycle. A share of a take would be too coarse to send.
fn cycle_of(playback: &Playback) -> f64 {
    if playback.is_take { 1.0 } else { playback.duration }
}

fn cycles_of(playback: &Playback) -> f64 {
    match playback.source {
        Source::Space(_) if playback.looping => f64::from(playback.blend.lap) + playback.time,
        _ if playback.duration > 0.0 => playback.time / cycle_of(playback),
        _ => 0.0,
    }
}

fn set_cycles(playback: &mut Playback, cycles: f64) {
    let laps = if playback.looping && !playback.is_take { cycles.floor() } else { 0.0 };
    playback.blend.lap = laps as u8 % LAPS;
    playback.time = ((cycles - laps) * cycle_of(playback)).min(playback.duration);
}

impl AnimationController {
    /// What each layer plays, if anything.
    pub(crate) fn play_views(&self) -> impl Iterator<Item = PlayView> {
        let stack = self.stack();
        let upper = stack.layers.iter().map(|layer| (&layer.mixer, layer.weight));
        let all = stack.ids().zip(std::iter::once((&stack.base, 1.0)).chain(upper));
        all.filter_map(|(layer, (mixer, weight))| PlayView::of(layer, mixer, weight))
    }

    /// Advances by `dt` to what the `views` show, which must have been checked. It gives the footsteps,
    /// markers and loop ends that it passes.
    pub(crate) fn mirror(
        &mut self,
        views: &[PlayView],
        dt: f64,
        mut give: impl FnMut(AnimationEvent),
    ) {
        for layer in self.stack().ids().skip(1) {
            if self.play_on(layer).is_some() && views.iter().all(|view| view.layer != layer) {
                self.stop_checked(layer, Transition::blend(MISSED_FADE));
            }
        }
        for view in views {
            let playing = self.newest(view.layer).map(|it| (it.id.0 as u8, it.source));
            if playing != Some((view.id, view.source)) {
                self.start_mirroring(view, dt);
            }
            if view.layer != LayerId::BASE {
                self.state.stack.set_weight(view.layer, view.weight);
            }
            if let Some(playback) = self.state.stack.mixer_mut(view.layer).newest_mut() {
                view.steer(playback, &self.rig, dt);
            }
        }
        let mut update = self.begin_update(dt);
        while let Some(event) = self.next_event(&mut update) {
            give(event);
        }
        for view in views {
            if let (Some(playback), Some(blend)) = (self.newest_mut(view.layer), view.blend) {
                (playback.blend.clock, playback.speed) = (blend.clock, blend.speed);
            }
        }
    }

    fn start_mirroring(&mut self, view: &PlayView, dt: f64) {
        let layer = view.layer;
        self.send_end_event(layer, |clip, play| AnimationEvent::Interrupted { clip, play, layer });
        let transition = view.fade.map_or(Transition::CUT, |fade| {
            Transition::new(fade.style, fade.left + dt).eased(fade.easing)
        });
        // An inertial transition takes its pose and its speed as it starts.
        let (id, start) = (PlayId(view.id.into()), view.wrapped(view.cycles - view.rate * dt));
        let mut first = Playback::new(&self.rig, id, view.play(), transition);
        set_cycles(&mut first, start);
        view.steer(&mut first, &self.rig, dt);
        let play = view.play().starting_at(first.time).speed(first.speed);
        let mixer = self.state.stack.mixer_mut(layer);
        mixer.start(&self.rig, id, play, transition);
        if let Some(playback) = mixer.newest_mut() {
            set_cycles(playback, start);
        }
    }
}
