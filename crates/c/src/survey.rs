//! The level check: where a kind of character can get to, and what is wrong on the way.

use std::cell::RefCell;
use std::mem::MaybeUninit;

use surefoot::Stance;
use surefoot::route::{Survey, find_standing_place};

use crate::boundary::error::{Error, SfStatus, returning};
use crate::boundary::handles::{self, Handle, handle};
use crate::boundary::pointers::{Loan, SfText, lending};
use crate::boundary::values::SfVec3;
use crate::def::SfDef;
use crate::world::{Game, SfWorld};

/// What a level check has found.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SfSurvey {
    /// 0 for none.
    pub bits: u64,
}

handle!(SfSurvey, Described, "survey");

pub(crate) struct Described {
    survey: Survey,
    /// Each finding in words.
    texts: Vec<String>,
}

/// Something that a level's designer should look at.
#[repr(C)]
pub struct SfFinding {
    /// `leak`, `trap`, `low_opening`, `narrow_opening` or `high_step`.
    pub kind: SfText,
    /// What is wrong, for a person.
    pub text: SfText,
    /// A place that the character can get to, at it or in it.
    pub at: SfVec3,
    /// What it cannot get to from there; for a leak, a point to walk toward.
    pub beyond: SfVec3,
    /// Square metres of a trap, or of the floor that is closed off. For a leak, metres of edge.
    pub size: f64,
}

/// A place that can be reached. They lie a core's width apart.
#[repr(C)]
pub struct SfPatch {
    /// Of the character's feet.
    pub position: SfVec3,
    /// The square metres that it stands for, which may be none.
    pub area: f64,
    /// There is no room to stand there.
    pub is_low: bool,
    /// No route leads back to the start.
    pub is_trapped: bool,
}

/// Finds a place on the level's largest floor where the mannequin can stand.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_find_standing_place(
    world: SfWorld,
    place: Option<&mut MaybeUninit<SfVec3>>,
) -> SfStatus {
    let message =
        "this level has no floor with room to stand on; check that it is in metres, with Y up";
    returning(place, || {
        let place = world.read(|world| Ok(find_standing_place(world.level())))?;
        place.map(Into::into).ok_or_else(|| Error::invalid(message))
    })
}

/// Explores all that a kind of character can reach `from` a place. On a large level that takes seconds.
#[unsafe(no_mangle)]
pub extern "C" fn sf_survey_new(
    world: SfWorld,
    def: SfDef,
    from: SfVec3,
    survey: Option<&mut MaybeUninit<SfSurvey>>,
) -> SfStatus {
    returning(survey, || {
        let def = def.get()?;
        handles::with(world, |Game { driver, navigators }| {
            let navigator = navigators.of(&def);
            let survey = navigator.survey(driver.world(), from, |_, _| {});
            let survey = survey.map_err(|reason| Error::new(SfStatus::NoRoute, reason))?;
            let texts = survey.findings.iter().map(|finding| navigator.describe(finding)).collect();
            Ok(SfSurvey::new(Described { survey, texts }))
        })
    })
}

/// Frees it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_survey_free(survey: SfSurvey) -> SfStatus {
    survey.free()
}

/// Lends its leaks, then its traps, then its near misses; and of each, the largest first.
#[unsafe(no_mangle)]
pub extern "C" fn sf_survey_findings(
    survey: SfSurvey,
    findings: Option<&mut MaybeUninit<*const SfFinding>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    thread_local!(static LOAN: RefCell<Loan<SfFinding>> = const { Loan::cell() });
    lending(&LOAN, findings, count, |loan| {
        let described = survey.get()?;
        for (finding, text) in described.survey.findings.iter().zip(&described.texts) {
            loan.items.push(SfFinding {
                kind: loan.texts.add(&finding.kind.to_string()),
                text: loan.texts.add(text),
                at: finding.at.into(),
                beyond: finding.beyond.into(),
                size: finding.size,
            });
        }
        Ok(())
    })
}

/// Lends each place that can be reached.
#[unsafe(no_mangle)]
pub extern "C" fn sf_survey_patches(
    survey: SfSurvey,
    patches: Option<&mut MaybeUninit<*const SfPatch>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    thread_local!(static LOAN: RefCell<Loan<SfPatch>> = const { Loan::cell() });
    lending(&LOAN, patches, count, |loan| {
        for patch in &survey.get()?.survey.patches {
            loan.items.push(SfPatch {
                position: patch.position.into(),
                area: patch.area.into(),
                is_low: patch.stance != Stance::Stand,
                is_trapped: patch.is_trapped,
            });
        }
        Ok(())
    })
}
