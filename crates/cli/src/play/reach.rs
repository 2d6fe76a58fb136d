//! What `surefoot check` finds, over the level: reach in colour, and the findings numbered.

use std::thread::JoinHandle;

use macroquad::prelude::{self as mq, draw_line_3d};
use surefoot::glam::{DVec2, DVec3};
use surefoot::route::{Navigator, NoRoute, Survey};
use surefoot_film::shared::colors::{self, TRAP};
use surefoot_film::shared::text::printable;

use super::session::Session;
use super::triangles::{Triangles, narrow, paint};

/// Findings that are listed.
const MAX_LISTED: usize = 8;
/// In spacings: how far around the character patches are drawn, and the height of a finding's post.
const RANGE: f64 = 160.0;
const POST: f64 = 3.0;

/// A survey, and its findings in words.
type Found = Result<(Survey, Vec<String>), NoRoute>;

/// The survey is made on another thread, so that play goes on.
#[derive(Default)]
pub struct Reach {
    exploring: Option<JoinHandle<Found>>,
    found: Option<Found>,
    patches: Option<Triangles>,
}

impl Reach {
    /// While it `is_shown`, it explores from where the character was when it was turned on.
    pub fn update(&mut self, session: &Session, is_shown: bool) {
        if let Some(done) = self.exploring.take_if(|thread| thread.is_finished()) {
            self.found = done.join().ok();
        }
        if !is_shown {
            (self.found, self.patches) = (None, None);
        } else if self.found.is_none() && self.exploring.is_none() {
            let (world, hero) = (session.run().world().clone(), session.hero());
            let (mut navigator, start) = (Navigator::new(hero.def()), hero.position());
            self.exploring = Some(std::thread::spawn(move || {
                let survey = navigator.survey(&world, start, |_, _| {})?;
                let words = survey.findings.iter().map(|it| navigator.describe(it)).collect();
                Ok((survey, words))
            }));
        }
    }

    pub fn lines(&self) -> Vec<String> {
        match &self.found {
            Some(Ok((survey, words))) => {
                let moves: Vec<_> = survey.moves.iter().map(|name| name.as_str()).collect();
                let mut lines = vec![format!(
                    "it reaches {:.0} square metres by {}",
                    survey.area(),
                    moves.join(", ")
                )];
                for (number, (finding, words)) in
                    (1..).zip(survey.findings.iter().zip(words).take(MAX_LISTED))
                {
                    lines.push(format!("{number} {} at {:.1}: {words}", finding.kind, finding.at));
                }
                lines.iter().map(|line| printable(line)).collect()
            }
            Some(Err(reason)) => vec![format!("nothing is in reach: {reason}")],
            None => self.exploring.iter().map(|_| "exploring".into()).collect(),
        }
    }

    /// Points are drawn from an `origin`, which is near the character.
    pub fn draw(&mut self, origin: DVec3) {
        let Some(Ok((survey, _))) = &self.found else { return };
        self.patches.take_if(|patches| patches.origin != origin);
        self.patches.get_or_insert_with(|| patches(survey, origin)).draw();
        for finding in &survey.findings {
            let [foot, top] = [0.0, POST]
                .map(|up| narrow(finding.at + DVec3::Y * (up * survey.spacing) - origin));
            draw_line_3d(foot, top, paint(colors::of_finding(finding.kind)));
        }
    }

    /// Numbers the posts, once the camera that had this `view` is done with.
    pub fn draw_numbers(&self, origin: DVec3, view: mq::Mat4) {
        let Some(Ok((survey, _))) = &self.found else { return };
        for (number, finding) in (1..).zip(&survey.findings) {
            let seen =
                view * narrow(finding.at + DVec3::Y * (POST * survey.spacing) - origin).extend(1.0);
            if seen.w > 0.0 {
                let x = (1.0 + seen.x / seen.w) / 2.0 * mq::screen_width();
                let y = (1.0 - seen.y / seen.w) / 2.0 * mq::screen_height();
                let label = format!("{number}");
                mq::draw_circle(x, y, 11.0, paint(colors::of_finding(finding.kind)));
                mq::draw_text(&label, x - 3.5 * label.len() as f32, y + 4.0, 16.0, mq::BLACK);
            }
        }
    }
}

fn patches(survey: &Survey, origin: DVec3) -> Triangles {
    let mut triangles = Triangles::around(origin);
    for patch in
        survey.patches.iter().filter(|it| it.position.distance(origin) < RANGE * survey.spacing)
    {
        let color = if patch.is_trapped {
            TRAP
        } else {
            colors::of_move(survey.moves[usize::from(patch.needs)])
        };
        let half = survey.spacing * if patch.area > 0.0 { 0.36 } else { 0.15 };
        for [x, z] in [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [1.0, -1.0]]
        {
            triangles.push(
                patch.position + DVec3::new(x, 0.1, z) * half,
                DVec3::Y,
                DVec2::ZERO,
                color,
            );
        }
    }
    triangles
}
