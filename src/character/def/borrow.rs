//! Fills the roles that a rig lacks with another's clips.

use std::collections::BTreeMap;

use super::roles::{Role, RoleClips};
use crate::Result;
use crate::animation::Rig;
use crate::character::CharacterSettings;

impl CharacterSettings {
    /// Gives `rig` the lender's clips for the roles that it lacks, and names them in these
    /// settings. Returns those roles. See [`Rig::add_clips_from`] for which rigs fit.
    ///
    /// ```
    /// use surefoot::character::{CharacterSettings, Role};
    /// use surefoot::{CharacterDef, Rig, mannequin};
    ///
    /// let mut rig = Rig::new(mannequin().skeleton().clone(), Vec::new())?; // it has no clips
    /// let mut settings = CharacterSettings::default();
    /// settings.borrow_roles(&mut rig, &mannequin())?;
    /// assert!(CharacterDef::with_settings(rig, &settings)?.clip_for(Role::CrouchWalk).is_some());
    /// # Ok::<(), surefoot::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the rigs do not fit, or a setting is out of range.
    pub fn borrow_roles(&mut self, rig: &mut Rig, lender: &Rig) -> Result<Vec<Role>> {
        let mut borrower = self.orient(rig.clone())?;
        let own = RoleClips::find_plain(&borrower, &self.roles);
        let theirs = RoleClips::find(lender, &BTreeMap::new());
        let lacks = |role: Role| own.clip(role).is_none() && !self.roles.contains_key(&role);
        let is_lent = |role: Role| lacks(role) && theirs.clip(role).is_some();
        let is_wanted = |&role: &Role| match role {
            // These are made to meet the lender's own crouch, or its own run.
            Role::Duck | Role::StandUp => is_lent(role) && is_lent(Role::CrouchIdle),
            Role::Sprint => is_lent(role) && is_lent(Role::Run),
            _ => is_lent(role),
        };
        let roles: Vec<Role> = Role::all().filter(is_wanted).collect();

        let clips = roles.iter().filter_map(|&role| theirs.clip(role).map(|clip| (role, clip)));
        let named = clips.map(|(role, clip)| match lender[clip].name() {
            name if name.is_empty() || borrower.clip_named(name).is_some() => {
                (clip, format!("borrowed_{role}"))
            }
            name => (clip, name.to_owned()),
        });
        let named: Vec<_> = named.collect();
        if !named.is_empty() {
            borrower.add_clips_from(lender, named.clone())?;
        }
        self.roles.extend(roles.iter().copied().zip(named.into_iter().map(|(_, name)| name)));
        *rig = borrower;
        Ok(roles)
    }
}
